//! Internal to pilewise, with no stable API: the verifier of laws and certificates.
