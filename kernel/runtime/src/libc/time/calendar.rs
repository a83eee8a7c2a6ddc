//! Seconds since 1970 to a date in the Gregorian calendar, and back.

const DAY: i64 = 86_400;

/// A `struct tm`, but with the whole year. The month and the day of the year count from 0.
#[derive(Clone, Copy)]
pub(super) struct Time {
    pub second: i64,
    pub minute: i64,
    pub hour: i64,
    pub day: i64,
    pub month: i64,
    pub year: i64,
    pub weekday: i64,
    pub day_of_year: i64,
}

/// From the start of 1970 to the start of the year.
fn days_before_year(year: i64) -> i64 {
    let leap_days = |y: i64| y.div_euclid(4) - y.div_euclid(100) + y.div_euclid(400);
    365 * (year - 1970) + leap_days(year - 1) - leap_days(1969)
}

fn days_in_year(year: i64) -> i64 {
    days_before_year(year + 1) - days_before_year(year)
}

fn days_before_month(year: i64, month: i64) -> i64 {
    let lengths = [31, days_in_year(year) - 337, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    lengths.iter().take(month as usize).sum()
}

impl Time {
    pub fn from_members(members: [i32; 8]) -> Time {
        let [second, minute, hour, day, month, year, weekday, day_of_year] = members.map(i64::from);
        Time { second, minute, hour, day, month, year: year + 1900, weekday, day_of_year }
    }

    /// `None` when the year does not fit.
    pub fn members(self) -> Option<[i32; 8]> {
        let Time { second, minute, hour, day, month, year, weekday, day_of_year } = self;
        let year = i32::try_from(year - 1900).ok()?.into();
        Some([second, minute, hour, day, month, year, weekday, day_of_year].map(|part| part as i32))
    }

    pub fn at(seconds: i64) -> Time {
        let (days, rest) = (seconds.div_euclid(DAY), seconds.rem_euclid(DAY));
        let mut year = 1971 + (days * 400).div_euclid(146_097);
        while days_before_year(year) > days {
            year -= 1;
        }
        let day_of_year = days - days_before_year(year);
        let month = (1..12).filter(|&m| days_before_month(year, m) <= day_of_year).count() as i64;
        Time {
            second: rest % 60,
            minute: rest / 60 % 60,
            hour: rest / 3600,
            day: day_of_year - days_before_month(year, month) + 1,
            month,
            year,
            weekday: (days + 4).rem_euclid(7),
            day_of_year,
        }
    }

    /// The parts may lie outside their usual ranges.
    pub fn seconds(self) -> i64 {
        let (year, month) = (self.year + self.month.div_euclid(12), self.month.rem_euclid(12));
        let days = days_before_year(year) + days_before_month(year, month) + self.day - 1;
        days * DAY + self.hour * 3600 + self.minute * 60 + self.second
    }

    /// ISO 8601's year and week: a week belongs to the year that its Thursday lies in.
    pub fn iso_week(self) -> (i64, i64) {
        let thursday = self.day_of_year - (self.weekday + 6).rem_euclid(7) + 3;
        let (year, thursday) = match thursday {
            ..0 => (self.year - 1, thursday + days_in_year(self.year - 1)),
            _ if thursday >= days_in_year(self.year) => (self.year + 1, 0),
            _ => (self.year, thursday),
        };
        (year, thursday / 7 + 1)
    }
}
