//! Figures and tables as text.

/// A positive number to three significant digits, or to as many as it has before the point.
fn significant(number: f64) -> String {
    let decimals = [9.995, 99.95].iter().filter(|&&limit| number < limit).count();
    format!("{number:.decimals$}")
}

/// A time, such as `12.5 ms`.
pub fn seconds(time: f64) -> String {
    if time < 0.9995 { significant(time * 1e3) + " ms" } else { significant(time) + " s" }
}

/// An amount of memory, such as `3.40 MB`.
pub fn bytes(count: u64) -> String {
    significant(count as f64 / 1e6) + " MB"
}

/// A ratio, such as `20.0×`.
pub fn ratio(ratio: f64) -> String {
    significant(ratio) + "×"
}

/// A Markdown table that also reads well as plain text. All columns but the first are set to the right.
pub fn table(headings: &[&str], mut rows: Vec<Vec<String>>) -> String {
    rows.insert(0, headings.iter().map(|&heading| heading.to_owned()).collect());
    let width = |column| rows.iter().filter_map(|row| row.get(column)).map(|it: &String| it.chars().count()).max();
    let widths: Vec<usize> = (0..headings.len()).map(|column| width(column).unwrap_or_default()).collect();
    let rule = |(column, &width): (usize, &usize)| format!("{:->width$}", if column == 0 { "-" } else { ":" });
    rows.insert(1, widths.iter().enumerate().map(rule).collect());
    let line = |row: &Vec<String>| {
        let cell = |(column, &width): (usize, &usize)| match row.get(column).map_or("", String::as_str) {
            text if column == 0 => format!("| {text:<width$} "),
            text => format!("| {text:>width$} "),
        };
        widths.iter().enumerate().map(cell).collect::<String>() + "|\n"
    };
    rows.iter().map(line).collect()
}
