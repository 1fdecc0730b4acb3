//! The command on a desktop, and the playground in a browser.

fn main() -> std::process::ExitCode {
    ressort_app::main()
}
