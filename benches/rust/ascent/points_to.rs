//! `points_to.pl` with ascent.

use ferrolog_ascent::{draw, size};

ascent::ascent! {
    struct Andersen;
    relation address(u32, u32);
    relation copy(u32, u32);
    relation load(u32, u32);
    relation store(u32, u32);
    relation points_to(u32, u32);

    points_to(y, x) <-- address(y, x);
    points_to(y, x) <-- copy(y, z), points_to(z, x);
    points_to(y, w) <-- load(y, x), points_to(x, z), points_to(z, w);
    points_to(z, w) <-- store(y, x), points_to(y, z), points_to(x, w);
}

fn main() {
    let mut program = Andersen::default();
    for index in 1..=size() {
        let group = index / 100 * 50;
        let statements = match index % 10 {
            0..3 => &mut program.address,
            3..8 => &mut program.copy,
            8 => &mut program.load,
            _ => &mut program.store,
        };
        statements.push((group + draw(1, index, 50), group + draw(2, index, 50)));
    }
    program.run();
    println!("{}", program.points_to.len());
}
