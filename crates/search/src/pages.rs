//! Asks the system for large pages. A hash table is read all over, and spends much of its time on finding small ones.
//! Tables that are filled in order do without: a virtual machine can take longer to hand out a large page than they gain.

/// Smaller blocks would gain nothing, and could hold more memory than they use.
#[cfg(target_os = "linux")]
const LEAST_BYTES: usize = 8 << 20;

/// It is only a hint, and changes nothing in `block`.
#[cfg(target_os = "linux")]
#[expect(unsafe_code, reason = "it speeds up large hash tables, and has no safe form")]
pub(crate) fn prefer_large<T>(block: &[T]) {
    const PAGE: usize = 2 << 20;
    let (start, bytes) = (block.as_ptr().cast::<u8>(), size_of_val(block));
    if bytes >= LEAST_BYTES {
        let skipped = start.addr().next_multiple_of(PAGE) - start.addr();
        let (first, length) = (start.wrapping_add(skipped).cast_mut(), (bytes - skipped) / PAGE * PAGE);
        // SAFETY: the pages lie within `block`, and this advice leaves their contents as they are.
        unsafe { libc::madvise(first.cast(), length, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn prefer_large<T>(_block: &[T]) {}
