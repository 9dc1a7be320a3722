//! `closure.pl` with ascent.

use ferrolog_ascent::{draw, size};

ascent::ascent! {
    struct Closure;
    relation edge(u32, u32);
    relation path(u32, u32);

    path(x, y) <-- edge(x, y);
    path(x, z) <-- path(x, y), edge(y, z);
}

fn main() {
    let mut program = Closure::default();
    for index in 1..=size() {
        let group = index / 40 * 25;
        program.edge.push((group + draw(1, index, 25), group + draw(2, index, 25)));
    }
    program.run();
    println!("{}", program.path.len());
}
