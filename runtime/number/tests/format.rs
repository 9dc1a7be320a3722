//! Numbers as text.

use ferrolog_number::Number::{Float, Int};
use ferrolog_number::format::{self, Grouping};
use ferrolog_number::{Error, IBig, Number};

#[test]
fn floats_are_written_with_the_fewest_digits() {
    let texts = ["-0.0", "0.1", "0.0001", "1.0e-5", "100000000000000.0", "1.0e+15", "1902391018029138.2", "5.0e-324"];
    for text in texts {
        assert_eq!(Float(text.parse().unwrap()).to_string(), text);
    }
}

#[test]
fn directives_round_the_exact_value() {
    let huge = Number::from(IBig::from(10).pow(25) - 1);
    let cases = [
        (Float(2.675), 2, ["2.67", "2.67e+00", "2.7"]),
        (Float(0.125), 2, ["0.12", "1.25e-01", "0.12"]),
        (Float(-0.00001), 1, ["-0.0", "-1.0e-05", "-1e-05"]),
        (Float(0.00025), 6, ["0.000250", "2.500000e-04", "0.00025"]),
        (Float(f64::NEG_INFINITY), 2, ["-inf", "-inf", "-inf"]),
        (Float(f64::NAN), 2, ["nan", "nan", "nan"]),
        (Int(0), 3, ["0.000", "0.000e+00", "0"]),
        (Int(25), 0, ["25", "2e+01", "2e+01"]),
        (Int(-35), 0, ["-35", "-4e+01", "-4e+01"]),
        (Int(1200), 4, ["1200.0000", "1.2000e+03", "1200"]),
        (huge, 1, ["9999999999999999999999999.0", "1.0e+25", "1e+25"]),
    ];
    for (number, digits, expected) in cases {
        assert_eq!([format::fixed, format::exponent, format::general].map(|f| f(&number, digits).unwrap()), expected);
    }
}

#[test]
fn long_precisions_are_padded_and_absurd_ones_refused() {
    assert_eq!(format::fixed(&Float(0.5), 100_000), Ok(format!("0.5{}", "0".repeat(99_999))));
    assert_eq!(format::exponent(&Float(0.5), 100_000), Ok(format!("5.{}e-01", "0".repeat(100_000))));
    assert_eq!(format::general(&Float(0.5), usize::MAX), Err(Error::Resource));
}

#[test]
fn integers_take_points_groups_and_bases() {
    assert_eq!(format::decimal(&Int(-5), 2, None).unwrap(), "-0.05");
    assert_eq!(format::decimal(&Int(-123456789), 2, Some(Grouping::THOUSANDS)).unwrap(), "-1,234,567.89");
    assert_eq!(format::decimal(&Int(123456), 0, Some(Grouping { separator: '_', size: 2 })).unwrap(), "12_34_56");
    assert_eq!(format::decimal(&Int(1234), 0, Some(Grouping { separator: '_', size: 0 })).unwrap(), "1234");
    assert_eq!(format::radix(&Int(-255), 16, true).unwrap(), "-FF");
    assert_eq!(format::radix(&Int(35), 36, false).unwrap(), "z");
    assert_eq!(format::radix(&Int(3), 37, false), Err(Error::Domain { domain: "radix", culprit: Int(37) }));
    assert_eq!(format::decimal(&Float(1.0), 0, None), Err(Error::Type { expected: "integer", culprit: Float(1.0) }));
}
