//! Programs that must not compile, each beside what rustc says of it. `TRYBUILD=overwrite` records that anew.

#[test]
fn errors_point_at_the_users_tokens() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
