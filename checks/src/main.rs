//! Prints the hashes. `cargo run --release -p ressort-checks > checks/golden.txt` renews them.

fn main() {
    print!("{}", ressort_checks::hashes(!cfg!(debug_assertions)));
}
