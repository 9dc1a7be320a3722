//! A flame graph as a plain SVG image. The crates that draw richer ones would be compiled with every runtime, so those are
//! left to tools that read [folded stacks](crate::folded).

use std::time::Duration;

use crate::folded::Stacks;

/// How the file starts.
pub(crate) const MARK: &str = "<!-- ferrolog profile -->";

// In pixels.
const WIDTH: f64 = 1200.0;
const ROW: usize = 18;
const LETTER: f64 = 7.3;

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// Red and yellow for predicates, each always the same, and grey for the runtime's work.
fn colour(name: &str) -> String {
    let hue = name.bytes().map(usize::from).sum::<usize>() % 55;
    if name.starts_with('(') { "#ccc".to_owned() } else { format!("hsl({hue},85%,65%)") }
}

pub(crate) fn svg(stacks: &Stacks) -> String {
    let stacks: Vec<(&Vec<String>, &Duration)> = stacks.iter().collect();
    let time_of = |stacks: &[(_, &Duration)]| stacks.iter().map(|(_, time)| time.as_secs_f64()).sum::<f64>();
    let (whole, depth) = (time_of(&stacks), stacks.iter().map(|(stack, _)| stack.len()).max().unwrap_or(1));
    let mut text = format!(
        "{MARK}\n<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {}\" font-family=\"monospace\" \
         font-size=\"12\">\n",
        depth * ROW
    );
    for level in 0..depth {
        let (mut x, y) = (0.0, (depth - 1 - level) * ROW);
        // The stacks are in order, so those that share a frame and its callers are together.
        for group in stacks.chunk_by(|(a, _), (b, _)| a.get(..=level) == b.get(..=level)) {
            let share = time_of(group) / whole;
            let width = share * WIDTH;
            if let Some(name) = group[0].0.get(level).filter(|_| width >= 0.5) {
                let label: String = name.chars().take(((width - 4.0) / LETTER) as usize).collect();
                text += &format!(
                    "<g transform=\"translate({x:.1},{y})\"><title>{}: {:.1}%</title><rect width=\"{width:.1}\" \
                     height=\"{ROW}\" fill=\"{}\" stroke=\"white\"/><text x=\"3\" y=\"13\">{}</text></g>\n",
                    escaped(name),
                    100.0 * share,
                    colour(name),
                    escaped(&label),
                );
            }
            x += width;
        }
    }
    text + "</svg>\n"
}
