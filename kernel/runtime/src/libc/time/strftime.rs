//! strftime's conversions, in the "C" locale.

use super::calendar::Time;

const WEEKDAYS: &str = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday";
const MONTHS: &str =
    "January February March April May June July August September October November December";

enum Piece<'a> {
    Text(&'a str),
    /// With its usual width and padding.
    Number(i64, usize, u8),
    Format(&'static str),
}

fn piece<'a>(letter: u8, time: &Time, zone: &'a str) -> Option<Piece<'a>> {
    let name = |names: &'static str, index: i64, most: usize| {
        let name = names.split(' ').nth(index as usize).unwrap_or("?");
        Piece::Text(&name[..most.min(name.len())])
    };
    let two_digits = |number| Piece::Number(number, 2, b'0');
    let (hour_of_12, days_since_monday) = ((time.hour + 11) % 12 + 1, (time.weekday + 6) % 7);
    Some(match letter {
        b'a' => name(WEEKDAYS, time.weekday, 3),
        b'A' => name(WEEKDAYS, time.weekday, usize::MAX),
        b'b' | b'h' => name(MONTHS, time.month, 3),
        b'B' => name(MONTHS, time.month, usize::MAX),
        b'c' => Piece::Format("%a %b %e %T %Y"),
        b'C' => two_digits(time.year.div_euclid(100)),
        b'd' => two_digits(time.day),
        b'D' | b'x' => Piece::Format("%m/%d/%y"),
        b'e' => Piece::Number(time.day, 2, b' '),
        b'F' => Piece::Format("%Y-%m-%d"),
        b'g' => two_digits(time.iso_week().0.rem_euclid(100)),
        b'G' => Piece::Number(time.iso_week().0, 1, b'0'),
        b'H' => two_digits(time.hour),
        b'I' => two_digits(hour_of_12),
        b'j' => Piece::Number(time.day_of_year + 1, 3, b'0'),
        b'k' => Piece::Number(time.hour, 2, b' '),
        b'l' => Piece::Number(hour_of_12, 2, b' '),
        b'm' => two_digits(time.month + 1),
        b'M' => two_digits(time.minute),
        b'n' => Piece::Text("\n"),
        b'p' => Piece::Text(if time.hour < 12 { "AM" } else { "PM" }),
        b'P' => Piece::Text(if time.hour < 12 { "am" } else { "pm" }),
        b'r' => Piece::Format("%I:%M:%S %p"),
        b'R' => Piece::Format("%H:%M"),
        b's' => Piece::Number(time.seconds(), 1, b' '),
        b'S' => two_digits(time.second),
        b't' => Piece::Text("\t"),
        b'T' | b'X' => Piece::Format("%H:%M:%S"),
        b'u' => Piece::Number(days_since_monday + 1, 1, b'0'),
        b'U' => two_digits((time.day_of_year + 7 - time.weekday) / 7),
        b'V' => two_digits(time.iso_week().1),
        b'w' => Piece::Number(time.weekday, 1, b'0'),
        b'W' => two_digits((time.day_of_year + 7 - days_since_monday) / 7),
        b'y' => two_digits(time.year.rem_euclid(100)),
        b'Y' => Piece::Number(time.year, 1, b'0'),
        b'z' => Piece::Text("+0000"),
        b'Z' => Piece::Text(zone),
        b'%' => Piece::Text("%"),
        _ => return None,
    })
}

/// Stops once the text is `most` bytes long.
pub(super) fn format(mut pattern: &[u8], time: &Time, zone: &str, most: usize) -> Vec<u8> {
    let mut text = Vec::new();
    while let Some((&first, rest)) = pattern.split_first().filter(|_| text.len() < most) {
        let is_modifier = |byte: &&u8| first == b'%' && b"_-^#EO0123456789".contains(byte);
        let modifiers = &rest[..rest.iter().take_while(is_modifier).count()];
        let letter = rest.get(modifiers.len()).filter(|_| first == b'%');
        let Some(piece) = letter.and_then(|&letter| piece(letter, time, zone)) else {
            text.push(first);
            pattern = rest;
            continue;
        };
        pattern = &rest[modifiers.len() + 1..];
        let (mut body, usual_width, usual_pad) = match piece {
            Piece::Text(body) => (body.into(), 0, b' '),
            Piece::Number(number, width, pad) => (number.to_string().into_bytes(), width, pad),
            Piece::Format(inner) => (format(inner.as_bytes(), time, zone, most), 0, b' '),
        };
        match (modifiers.contains(&b'#'), letter) {
            (true, Some(b'p' | b'Z')) => body.make_ascii_lowercase(),
            (true, Some(b'a' | b'A' | b'b' | b'B' | b'h')) => body.make_ascii_uppercase(),
            _ if modifiers.contains(&b'^') => body.make_ascii_uppercase(),
            _ => {}
        }
        let digits = modifiers.iter().filter(|byte| byte.is_ascii_digit());
        let width =
            digits.fold(0, |width, digit| (width * 10 + usize::from(digit - b'0')).min(most));
        let (width, pad) = match modifiers.first() {
            Some(b'-') => (width, b' '),
            Some(b'_') => (width.max(usual_width), b' '),
            Some(b'0') => (width.max(usual_width), b'0'),
            _ => (width.max(usual_width), usual_pad),
        };
        text.resize(text.len() + width.saturating_sub(body.len()), pad);
        text.extend(body);
    }
    text
}
