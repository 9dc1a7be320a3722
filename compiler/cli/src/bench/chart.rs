//! Bar charts in SVG. They have their own background, so that they can be read on light and dark pages.

use std::fmt::{self, Display, Formatter};

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 20.0;
/// Where the first row starts, below the titles.
const TOP: f64 = 70.0;
const ROW: f64 = 24.0;
const BAR: f64 = 16.0;
/// The space between a bar and the text beside it.
const GAP: f64 = 8.0;
/// A generous width for a character of a label, as the viewer chooses the font.
const CHARACTER: f64 = 7.8;
/// How many characters of the title fit.
const TITLE_LENGTH: usize = 70;

const INK: &str = "#1f2328";
const FAINT_INK: &str = "#59636e";
const GRID: &str = "#d1d9e0";
const PLAIN: &str = "#7c9cbf";
const BRIGHT: &str = "#c2501e";

/// Labelled horizontal bars, which display as an SVG document.
pub struct Chart {
    /// What is compared.
    pub title: String,
    /// What the bars measure.
    pub subtitle: String,
    /// How values become lengths.
    pub scale: Scale,
    /// The bars, from the top.
    pub bars: Vec<Bar>,
}

/// How values become lengths.
#[derive(Clone, Copy)]
pub enum Scale {
    /// In proportion, from zero.
    Linear,
    /// By their logarithms, with a grid. Bars start at one, and go left for less.
    Ratio,
}

/// One row of a chart.
pub struct Bar {
    /// The text before it.
    pub label: String,
    /// Its value, which is positive.
    pub value: f64,
    /// The text after it.
    pub caption: String,
    /// Whether it has the brighter colour.
    pub stands_out: bool,
}

impl Scale {
    fn distance(self, value: f64) -> f64 {
        match self {
            Scale::Linear => value,
            Scale::Ratio => value.log10(),
        }
    }

    /// The values that may have a line of the grid.
    fn marks(self) -> Vec<f64> {
        match self {
            Scale::Linear => Vec::new(),
            Scale::Ratio => (-1..4).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power))).collect(),
        }
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}

fn text(f: &mut Formatter<'_>, x: f64, y: f64, attributes: &str, text: &str) -> fmt::Result {
    writeln!(f, r#"<text x="{x:.1}" y="{y:.1}" {attributes}>{}</text>"#, escaped(text))
}

fn rectangle(f: &mut Formatter<'_>, [x, y, width, height]: [f64; 4], colour: &str) -> fmt::Result {
    writeln!(f, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{colour}"/>"#)
}

impl Chart {
    /// The room that the longest of some text of the bars needs.
    fn room(&self, text: impl Fn(&Bar) -> &str) -> f64 {
        self.bars.iter().map(|bar| text(bar).chars().count()).max().unwrap_or_default() as f64 * CHARACTER + GAP
    }

    fn heading(&self, f: &mut Formatter<'_>, height: f64) -> fmt::Result {
        write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{WIDTH}" height="{height}" "#)?;
        writeln!(f, r#"viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="{INK}">"#)?;
        writeln!(f, "<title>{}</title>", escaped(&self.title))?;
        rectangle(f, [0.0, 0.0, WIDTH, height], "white")?;
        let cut = self.title.char_indices().nth(TITLE_LENGTH);
        let title = cut.map_or(self.title.clone(), |(end, _)| format!("{}…", &self.title[..end]));
        text(f, MARGIN, 32.0, r#"font-size="16" font-weight="bold""#, &title)?;
        text(f, MARGIN, 52.0, &format!(r#"fill="{FAINT_INK}""#), &self.subtitle)
    }
}

impl Display for Chart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (left, right) = (MARGIN + self.room(|bar| &bar.label), WIDTH - MARGIN - self.room(|bar| &bar.caption));
        let distances = || self.bars.iter().map(|bar| self.scale.distance(bar.value));
        let (least, most) = (distances().fold(0.0, f64::min), distances().fold(f64::EPSILON, f64::max));
        let x = |distance: f64| left + (right - left) * (distance - least) / (most - least);
        let mut marks = self.scale.marks();
        marks.retain(|&mark| (least..=most).contains(&self.scale.distance(mark)));
        let bottom = TOP + ROW * self.bars.len() as f64;
        self.heading(f, bottom + MARGIN + if marks.is_empty() { 0.0 } else { BAR })?;
        for mark in marks {
            let x = x(self.scale.distance(mark));
            rectangle(f, [x - 0.5, TOP, 1.0, bottom - TOP], GRID)?;
            text(f, x, bottom + BAR, &format!(r#"text-anchor="middle" fill="{FAINT_INK}""#), &format!("{mark}×"))?;
        }
        for (row, (bar, distance)) in self.bars.iter().zip(distances()).enumerate() {
            let y = TOP + ROW * row as f64 + (ROW - BAR) / 2.0;
            let (start, end, baseline) = (x(distance.min(0.0)), x(distance.max(0.0)), y + BAR - 3.5);
            let (colour, weight) = if bar.stands_out { (BRIGHT, "bold") } else { (PLAIN, "normal") };
            text(f, left - GAP, baseline, &format!(r#"text-anchor="end" font-weight="{weight}""#), &bar.label)?;
            rectangle(f, [start, y, (end - start).max(1.0), BAR], colour)?;
            text(f, end + GAP, baseline, &format!(r#"font-weight="{weight}""#), &bar.caption)?;
        }
        writeln!(f, "</svg>")
    }
}

#[cfg(test)]
mod tests {
    use super::{Bar, Chart, Scale};

    fn drawn(scale: Scale, values: &[f64]) -> String {
        let bar = |&value| Bar { label: String::new(), value, caption: String::new(), stands_out: false };
        let bars = values.iter().map(bar).collect();
        Chart { title: "X < 1 & Y".to_owned(), subtitle: String::new(), scale, bars }.to_string()
    }

    #[test]
    fn bars_follow_their_scale() {
        let linear = drawn(Scale::Linear, &[4.0, 1.0]);
        assert!(linear.contains(r#"x="28.0" y="74.0" width="704.0""#), "{linear}");
        assert!(linear.contains(r#"x="28.0" y="98.0" width="176.0""#), "{linear}");
        let ratio = drawn(Scale::Ratio, &[1000.0, 0.1]);
        assert!(ratio.contains(r#"x="204.0" y="74.0" width="528.0""#), "{ratio}");
        assert!(ratio.contains(r#"x="28.0" y="98.0" width="176.0""#), "{ratio}");
    }

    #[test]
    fn text_is_escaped() {
        assert!(drawn(Scale::Linear, &[]).contains("<title>X &lt; 1 &amp; Y</title>"));
    }
}
