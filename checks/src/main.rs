//! Prints the hashes. `cargo run -p ressort-checks > checks/golden.txt` renews them.

fn main() {
    print!("{}", ressort_checks::hashes(std::env::args().any(|it| it == "--brief")));
}
