//! The loops of `floats.pl` in plain Rust. Integer overflow is checked; unlike in Prolog, float overflow is not.

fn iterations(cx: f64, cy: f64) -> i64 {
    let (mut x, mut y, mut count) = (0.0, 0.0, 0_i64);
    while count < 200 && x * x + y * y <= 4.0 {
        (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
        count = count.strict_add(1);
    }
    count
}

fn integrate(steps: i64) -> f64 {
    let width = 1.0 / steps as f64;
    let mut sum = 0.0;
    for i in 0..steps {
        let x = (i as f64 + 0.5) * width;
        sum += 4.0 * (1.0 - x * x).sqrt() * width;
    }
    sum
}

fn main() {
    let samples: i64 = std::env::args().nth(1).and_then(|size| size.parse().ok()).expect("the argument is a size");
    let (mut inside, mut total) = (0_i64, 0_i64);
    for i in 0..samples {
        let cx = -2.0 + 2.5 * (i as f64 + 0.5) / samples as f64;
        let cy = 1.25 * i.strict_mul(618).rem_euclid(1001) as f64 / 1001.0;
        let count = iterations(cx, cy);
        if count == 200 {
            inside = inside.strict_add(1);
        }
        total = total.strict_add(count);
    }
    let area = 6.25 * inside as f64 / samples as f64;
    println!("{total} {area:.6} {:.12}", integrate(samples.strict_mul(20)));
}
