//! `reachability.pl` with ascent, which has no queries. So the rules start from the sources, as its user would write.

use ferrolog_ascent::{draw, size};

ascent::ascent! {
    struct Reachability;
    relation edge(u32, u32);
    relation source(u32);
    relation path(u32, u32);

    path(x, y) <-- source(x), edge(x, y);
    path(x, z) <-- path(x, y), edge(y, z);
}

fn main() {
    let (mut program, size) = (Reachability::default(), size());
    program.edge = (1..=size).map(|index| (draw(1, index, size / 2), draw(2, index, size / 2))).collect();
    program.source = (1..=10).map(|source| (source,)).collect();
    program.run();
    println!("{}", program.path.len());
}
