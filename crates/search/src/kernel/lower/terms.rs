//! Numbers as forms, and conditions as jumps.

use pilewise_rules::{Arith, Compare, Logic};

use super::Lowering;
use super::loops::Repeats;
use crate::kernel::affine::{Affine, LIMIT, Span};
use crate::kernel::calls::{FAILED, Function};
use crate::kernel::program::{Instr, Label, Op, Source};
use crate::machine::{Combine, Domain, Range, Term};

impl Lowering<'_, '_> {
    pub(super) fn jump(&mut self, target: Label) -> Option<()> {
        self.builder.emit(Instr::Jump(target));
        Some(())
    }

    pub(super) fn piles(&self) -> Vec<Affine> {
        self.key()[self.compiler.layout.piles..].to_vec()
    }

    pub(super) fn number(&mut self, term: &Term) -> Option<Affine> {
        match term {
            Term::Const(number) => (-LIMIT..=LIMIT).contains(number).then(|| (*number).into()),
            Term::Offset(name, constant) => self.linear(*constant, &[(*name, 1)]),
            Term::Linear(constant, terms) => self.linear(*constant, terms),
            Term::Arith(op, sides) => {
                let [left, right] = self.both(sides)?;
                self.arith(*op, &left, &right)
            }
            Term::If(parts) => self.choice(
                |this, otherwise| {
                    this.require(&parts[0], true, otherwise).and_then(|()| this.number(&parts[1]))
                },
                |this| this.number(&parts[2]),
            ),
            Term::Unary(builtin, _, inner) => {
                self.number(inner).and_then(|inner| self.unary(*builtin, &inner))
            }
            Term::Binary(combine, sides) => {
                let [left, right] = self.both(sides)?;
                self.join(*combine, &left, &right)
            }
            Term::Item(array, places) => {
                let places: Vec<Affine> =
                    places.iter().map(|place| self.number(place)).collect::<Option<_>>()?;
                self.item(array, &places)
            }
            Term::Digit(base, parts) => {
                let ([number, place], blind) = (self.both(parts)?, self.exits.blind);
                self.builder.require_within(&place, 1, 63, blind)?;
                let both = place.shifted(base.checked_mul(64).filter(|shifted| *shifted < LIMIT)?)?;
                Some(self.call(Function::Digit, [&number, &both], Span::new(0, base - 1), Some(blind)))
            }
            Term::Cell(index) => {
                let (index, piles) = (self.row_index(index)?, self.piles());
                self.pile_at(&index, &piles, 1)
            }
            Term::RowSize => Some((self.piles().len() as i64).into()),
            Term::Fold(combine, members) => self.fold(*combine, members),
            Term::PlainNumber(_) | Term::PlainTruth(_) => None,
            _ => self.choice(
                |this, otherwise| this.require(term, true, otherwise).map(|()| 1.into()),
                |_| Some(0.into()),
            ),
        }
    }

    fn both(&mut self, [left, right]: &[Term; 2]) -> Option<[Affine; 2]> {
        Some([self.number(left)?, self.number(right)?])
    }

    fn linear(&mut self, constant: i64, terms: &[(usize, i64)]) -> Option<Affine> {
        terms.iter().try_fold(self.number(&Term::Const(constant))?, |sum, &(name, factor)| {
            let (factor, name) = (self.number(&Term::Const(factor))?, self.names[name].clone());
            let multiple = self.product(&factor, &name)?;
            self.arith(Arith::Add, &sum, &multiple)
        })
    }

    /// The value of `first`; or that of `second`, if `first` jumps to the label that it is given.
    pub(super) fn choice(
        &mut self,
        first: impl FnOnce(&mut Self, Label) -> Option<Affine>,
        second: impl FnOnce(&mut Self) -> Option<Affine>,
    ) -> Option<Affine> {
        let chosen = self.builder.variable();
        let span = self.block(|this, done| {
            let span = this.block(|this, otherwise| {
                let value = first(this, otherwise)?;
                this.builder.set(chosen, &value);
                this.jump(done).map(|()| this.builder.span(&value))
            })?;
            let value = second(this)?;
            this.builder.set(chosen, &value);
            Some(span.hull(this.builder.span(&value)))
        })?;
        Some(self.builder.known(chosen, span))
    }

    /// A place in the row, from 1.
    pub(super) fn row_index(&mut self, index: &Term) -> Option<Affine> {
        let index = self.number(index)?;
        self.builder.require_within(&index, 1, self.piles().len() as i64, self.exits.blind)?;
        Some(index)
    }

    /// The first of `piles` has the index `first`.
    fn pile_at(&mut self, index: &Affine, piles: &[Affine], first: i64) -> Option<Affine> {
        let (pile, rest) = piles.split_first()?;
        match index.as_constant() {
            _ if rest.is_empty() => Some(pile.clone()),
            Some(index) if index == first => Some(pile.clone()),
            Some(_) => self.pile_at(index, rest, first + 1),
            None => self.choice(
                |this, otherwise| {
                    this.builder.require(&index.shifted(-first)?, Compare::Eq, otherwise);
                    Some(pile.clone())
                },
                |this| this.pile_at(index, rest, first + 1),
            ),
        }
    }

    fn join(&mut self, combine: Combine, left: &Affine, right: &Affine) -> Option<Affine> {
        match combine {
            Combine::Min => self.extreme(Op::Min, left, right),
            Combine::Max => self.extreme(Op::Max, left, right),
            Combine::Gcd => Some(self.gcd(left, right)),
            Combine::BitAnd => self.bitwise(Op::And, left, right),
            Combine::BitOr => self.bitwise(Op::Or, left, right),
            Combine::Count | Combine::Sum | Combine::Product | Combine::Xor => None,
        }
    }

    fn fold(&mut self, combine: Combine, members: &Domain) -> Option<Affine> {
        let (total, declined) = (self.builder.variable(), self.exits.declined);
        let start = combine.of_none().unwrap_or(if combine == Combine::Min { i64::MAX } else { i64::MIN });
        self.builder.set(total, &start.into());
        let (most_members, mut hull) = (self.most_members(members), combine.of_none().map(Span::point));
        self.block(|this, _| {
            this.each(members, Repeats::Count, None, &mut |this, member, _| {
                let member = if combine == Combine::Count { 1.into() } else { member };
                if combine == Combine::Sum {
                    this.builder.require_within(
                        &member,
                        -LIMIT / most_members,
                        LIMIT / most_members,
                        declined,
                    )?;
                }
                let (span, member) = (this.builder.span(&member), this.builder.reg(&member));
                hull = Some(hull.map_or(span, |hull| hull.hull(span)));
                let joined = match combine {
                    Combine::Count | Combine::Sum => Source::Op(Op::Add, total, member),
                    Combine::Xor => Source::Op(Op::Xor, total, member),
                    Combine::Min => Source::Op(Op::Min, total, member),
                    Combine::Max => Source::Op(Op::Max, total, member),
                    Combine::BitAnd => Source::Op(Op::And, total, member),
                    Combine::BitOr => Source::Op(Op::Or, total, member),
                    Combine::Gcd => Source::Call(Function::Gcd, total, member),
                    Combine::Product => Source::Call(Function::Product, total, member),
                };
                this.builder.emit(Instr::Set(total, joined));
                if combine == Combine::Product {
                    this.builder.jump_if(total, Compare::Eq, &FAILED.into(), declined);
                }
                Some(())
            })
        })?;
        let hull = hull.unwrap_or(Span::point(0));
        let span = match combine {
            Combine::Count | Combine::Sum => hull.times(Span::new(0, most_members)).meet(Span::LIMITED),
            Combine::Product => Span::LIMITED,
            Combine::Xor | Combine::BitAnd | Combine::BitOr => hull.of_bits(),
            Combine::Gcd => Span { low: 0, high: hull.size() },
            Combine::Min | Combine::Max => {
                // With no members it is an error or `none`. Either way it is not for a table.
                self.builder.jump_if(total, Compare::Eq, &start.into(), self.exits.blind);
                hull
            }
        };
        let total = self.builder.known(total, span);
        self.limited(total)
    }

    /// Goes on only if the condition is as `wanted`, and else jumps.
    pub(super) fn require(&mut self, condition: &Term, wanted: bool, otherwise: Label) -> Option<()> {
        match condition {
            Term::Compare(op, sides) => {
                self.compare(if wanted { *op } else { op.opposite() }, sides, otherwise)
            }
            Term::Logic(Logic::Iff, sides) => {
                self.compare(if wanted { Compare::Eq } else { Compare::Ne }, sides, otherwise)
            }
            Term::Not(inner) => self.require(inner, !wanted, otherwise),
            Term::Logic(op, sides) if (*op == Logic::And) == wanted => {
                sides.iter().try_for_each(|side| self.require(side, wanted, otherwise))
            }
            Term::Logic(_, sides) => self.block(|this, settled| {
                this.require(&sides[0], !wanted, settled)?;
                this.require(&sides[1], wanted, otherwise)
            }),
            Term::InRange(..) | Term::InSorted(..) | Term::InSet(..) | Term::InList(..) if !wanted => self
                .block(|this, absent| {
                    this.require(condition, true, absent).and_then(|()| this.jump(otherwise))
                }),
            Term::InRange(member, range) => self.require_in_range(member, range, otherwise),
            Term::InSorted(member, members) => {
                let member = self.number(member)?;
                self.require_member(&member, members, otherwise)
            }
            Term::InSet(member, set) => {
                let member = self.number(member)?;
                let (members, _) = self.members(set, self.builder.span(&member).high)?;
                self.require_member(&member, &members, otherwise)
            }
            Term::InList(member, members) => self.require_in_list(member, members, otherwise),
            _ => {
                let truth = self.number(condition)?;
                self.builder.require(&truth, if wanted { Compare::Ne } else { Compare::Eq }, otherwise);
                Some(())
            }
        }
    }

    fn compare(&mut self, op: Compare, sides: &[Term; 2], otherwise: Label) -> Option<()> {
        self.gap(sides).map(|gap| self.builder.require(&gap, op, otherwise))
    }

    /// The left side less the right.
    pub(super) fn gap(&mut self, sides: &[Term; 2]) -> Option<Affine> {
        self.both(sides).and_then(|[left, right]| left.minus(&right))
    }

    fn require_in_range(&mut self, member: &Term, range: &Range, otherwise: Label) -> Option<()> {
        let (member, (first, last, step)) = (self.number(member)?, self.ends(range)?);
        self.builder.require(&member.minus(&first)?, Compare::Ge, otherwise);
        if let Some(last) = last {
            self.builder.require(&last.minus(&member)?, Compare::Ge, otherwise);
        }
        if step.as_constant() != Some(1) {
            let gap = self.arith(Arith::Sub, &member, &first)?;
            let remainder = self.remainder(&gap, &step)?;
            self.builder.require(&remainder, Compare::Eq, otherwise);
        }
        Some(())
    }

    /// It goes through all the members, since a later one may be an error.
    fn require_in_list(&mut self, wanted: &Term, members: &Domain, otherwise: Label) -> Option<()> {
        let wanted = self.number(wanted)?;
        if let Domain::Listed(members) = members {
            let ascending = Vec::from_iter(std::collections::BTreeSet::from_iter(members.iter().copied()));
            return self.require_member(&wanted, &ascending, otherwise);
        }
        let is_found = self.builder.variable();
        self.builder.set(is_found, &0.into());
        self.block(|this, _| {
            this.each(members, Repeats::Harmless, None, &mut |this, member, next| {
                this.builder.require(&member.minus(&wanted)?, Compare::Eq, next);
                this.builder.set(is_found, &1.into());
                Some(())
            })
        })?;
        self.builder.jump_if(is_found, Compare::Eq, &0.into(), otherwise);
        Some(())
    }
}
