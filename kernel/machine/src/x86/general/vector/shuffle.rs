//! Instructions that rearrange lanes: shuffles, blends, unpacking, widening and insertion.

use iced_x86::Mnemonic;

use super::lanes::{Pair, lane, signed_lane, with_lane};

/// `xmm0` chooses for the variable blends. `None` for an instruction of another family.
pub fn compute(mnemonic: Mnemonic, pair: Pair, xmm0: u128, from_register: bool) -> Option<u128> {
    use Mnemonic::*;
    let Pair { a, b, immediate, width } = pair;
    let either = |second: bool| if second { b } else { a };
    let pick = |index: u32| immediate >> (2 * index) & 3;
    let permute =
        |bits, source: &dyn Fn(u32) -> u32| pair.build(bits, |at| lane(b, bits, source(at)));
    let interleave = |bits: u32, half: u32| {
        pair.build(bits, |at| lane(either(at & 1 != 0), bits, (at + half * width / bits) / 2))
    };
    let blend = |bits| pair.build(bits, |at| lane(either(immediate >> at & 1 != 0), bits, at));
    let blend_by_sign =
        |bits| pair.build(bits, |at| lane(either(signed_lane(xmm0, bits, at) < 0), bits, at));
    let zero_extend = |from, to| pair.build(to, |at| lane(b, from, at));
    let sign_extend = |from, to| pair.build(to, |at| signed_lane(b, from, at) as u64);
    let insert = |bits: u32| with_lane(a, bits, immediate % (width / bits), b as u64);
    Some(match mnemonic {
        Punpcklbw => interleave(8, 0),
        Punpckhbw => interleave(8, 1),
        Punpcklwd => interleave(16, 0),
        Punpckhwd => interleave(16, 1),
        Punpckldq | Unpcklps => interleave(32, 0),
        Punpckhdq | Unpckhps => interleave(32, 1),
        Punpcklqdq | Unpcklpd => interleave(64, 0),
        Punpckhqdq | Unpckhpd => interleave(64, 1),
        Pshufd => permute(32, &pick),
        Pshufw | Pshuflw => permute(16, &|at| if at < 4 { pick(at) } else { at }),
        Pshufhw => permute(16, &|at| if at < 4 { at } else { 4 + pick(at - 4) }),
        Movddup => permute(64, &|_| 0),
        Movsldup => permute(32, &|at| at & !1),
        Movshdup => permute(32, &|at| at | 1),
        Shufps => pair.build(32, |at| lane(either(at >= 2), 32, pick(at))),
        Shufpd => pair.build(64, |at| lane(either(at == 1), 64, immediate >> at & 1)),
        Pshufb => pair.unsigned(8, |_, index| match index {
            0x80.. => 0,
            _ => lane(a, 8, index as u32 % (width / 8)),
        }),
        Palignr => pair.build(8, |at| match at + immediate {
            index if index < width / 4 => Pair { a: b, b: a, ..pair }.joined_lane(8, index),
            _ => 0,
        }),
        Pblendw => blend(16),
        Blendps => blend(32),
        Blendpd => blend(64),
        Pblendvb => blend_by_sign(8),
        Blendvps => blend_by_sign(32),
        Blendvpd => blend_by_sign(64),
        Pmovzxbw => zero_extend(8, 16),
        Pmovzxbd => zero_extend(8, 32),
        Pmovzxbq => zero_extend(8, 64),
        Pmovzxwd => zero_extend(16, 32),
        Pmovzxwq => zero_extend(16, 64),
        Pmovzxdq => zero_extend(32, 64),
        Pmovsxbw => sign_extend(8, 16),
        Pmovsxbd => sign_extend(8, 32),
        Pmovsxbq => sign_extend(8, 64),
        Pmovsxwd => sign_extend(16, 32),
        Pmovsxwq => sign_extend(16, 64),
        Pmovsxdq => sign_extend(32, 64),
        Pinsrb => insert(8),
        Pinsrw => insert(16),
        Pinsrd => insert(32),
        Pinsrq => insert(64),
        Insertps => {
            let value = lane(b, 32, if from_register { pick(3) } else { 0 });
            let inserted = with_lane(a, 32, pick(2), value);
            pair.build(32, |at| if immediate >> at & 1 == 0 { lane(inserted, 32, at) } else { 0 })
        }
        _ => return None,
    })
}
