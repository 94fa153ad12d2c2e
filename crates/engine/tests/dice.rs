use proptest::prelude::*;
use spellwright_engine::*;

const SYMBOLS: &[Symbol] = &[
    Symbol { letter: 'S', name: "success", tally: [1, 0, 0, 0, 0, 0] },
    Symbol { letter: 'T', name: "threat", tally: [0, -1, 0, 0, 0, 0] },
];

fn marked(count: u32) -> Pool {
    Pool::new(Typed::Symbols(SYMBOLS), [(Die::with_symbols("x", &["-", "S", "ST", "TT"], SYMBOLS).unwrap(), count)])
}

#[test]
fn two_d6_make_seven_one_time_in_six() {
    let (_, chance) = Pool::numbers([(6, 2)]).outcomes().find(|(tally, _)| tally[0] == 7).unwrap();
    assert!((chance - 1.0 / 6.0).abs() < 1e-15);
}

#[test]
fn a_d10_that_shows_0_is_10_but_0_successes_is_none() {
    assert_eq!(Pool::numbers([(10, 2)]).enter("0, 3").unwrap().tally[0], 13);
    assert_eq!(Pool::coins(10).enter("0").unwrap().tally[0], 0);
    assert!(Pool::numbers([(6, 1)]).enter("0").is_err());
}

#[test]
fn impossible_dice_are_refused_with_the_cause() {
    assert!(Pool::coins(10).enter("11").unwrap_err().to_string().contains("10 dice cannot give 11"));
    assert!(Pool::numbers([(10, 2)]).enter("7").unwrap_err().to_string().contains("2 numbers"));
    // Each count is possible alone, but two successes leave room for only two threats.
    assert!(marked(2).enter("2s3t").unwrap_err().to_string().contains("cannot show"));
}

#[test]
fn symbols_read_alike_as_faces_letters_and_words() {
    for text in ["S,ST,-", "sst", "2s1t", "2 successes, 1 threat", "2 S and 1 T"] {
        assert_eq!(marked(3).enter(text).unwrap().tally[..2], [2, -1], "{text}");
    }
    assert_eq!(marked(3).enter("S,ST,-").unwrap().dice.len(), 3);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn typed_dice_are_refused_or_possible(text in "[0-9stST ,é!-]{0,12}|\\PC{0,8}") {
        for pool in [marked(3), Pool::coins(4), Pool::numbers([(6, 1), (10, 1)])] {
            if let Ok(rolled) = pool.enter(&text) {
                prop_assert!(pool.outcomes().any(|(tally, _)| tally == rolled.tally));
            }
        }
    }
}
