//! Every rule that a problem can name.

use crate::{Rule, Severity};

macro_rules! rules {
    ($($constant:ident $name:literal $severity:ident $effect:literal)*) => {
        $(pub(crate) static $constant: Rule =
            Rule { name: $name, severity: Severity::$severity, effect: $effect };)*
        /// All rules, in the order that the manual lists them.
        pub static ALL: &[&Rule] = &[$(&$constant),*];
    };
}

rules! {
    UNREADABLE_FILE "unreadable-file" Error "The editor cannot read the file as text, and never overwrites it."
    PACKAGED_WORLD "packaged-world" Info "The game loads the archive; edit the text that it was packed from."
    BYTE_ORDER_MARK "byte-order-mark" Warning "The game misreads the first word: it drops a def whole, and any other file's first line."

    UNKNOWN_KEYWORD "unknown-keyword" Warning "The game skips the line."
    TOO_FEW_NUMBERS "too-few-numbers" Error "The game drops the line."
    BOUNDS_MISSING "bounds-missing" Error "The game drops a trigger or portal that has under six bounds."
    LINE_CUT_SHORT "line-cut-short" Warning "The game ignores the line from that word on."
    IGNORED_WORD "ignored-word" Warning "The game passes over the word."
    PARTIAL_NUMBER "partial-number" Warning "The game reads only the start of the word as the number."
    NOT_FINITE "not-finite" Error "The item has no usable place or size."
    INDENTED_COMMENT "indented-comment" Info "The game skips the line but prints a warning."

    BAD_HEADER "bad-header" Error "The game does not register the def."
    UNEXPECTED_TOKEN "unexpected-token" Error "The game eats the token and misreads what follows."
    STAT_WITHOUT_VALUE "stat-without-value" Error "The game takes the next word as the value, and loses the stats after it."
    STAT_WITHOUT_EQUALS "stat-without-equals" Error "The game ends the stats there, and usually loses the actions after them."
    BAD_VECTOR "bad-vector" Warning "The game drops the key, or keeps only its first three numbers."
    BAD_NUMBER "bad-number" Warning "The game does not read the number as written."
    UNKNOWN_KEY "unknown-key" Warning "The value has no effect."
    STATS_ERASED "stats-erased" Warning "The game forgets the values written before the block."
    ENDS_EARLY "ends-early" Warning "The game keeps only what it had read by the end of the file."
    TEXT_AFTER_ENTITY "text-after-entity" Warning "The game ignores all text after the entity's closing brace."
    SECOND_ENTITY "second-entity" Error "The game reads one entity from a file, so this one does not exist."
    CRLF_STATS "crlf-stats" Warning "The carriage return joins each value: numbers become text and names stop matching."
    QUOTED_STAT "quoted-stat" Warning "The game keeps the quotes as part of the value, so it matches nothing."
    BAD_ACTION_NAME "bad-action-name" Warning "The game never runs the action."
    UNKNOWN_OPCODE "unknown-opcode" Warning "The game skips the line."
    MISREAD_STATEMENT "misread-statement" Warning "The statement does not do what it seems to say."
    BRACE_STYLE_IF "brace-style-if" Warning "A false condition skips the rest of the action, and a true one also runs the `else`."
    EMPTY_ELSE "empty-else" Warning "A false condition ends the whole action."
    UNBALANCED_IF "unbalanced-if" Warning "The wrong lines are skipped, up to the end of the action."
    LABEL_ENDS_ACTION "label-ends-action" Warning "Nothing after the label runs."
    STRAY_BRACE "stray-brace" Warning "The action ends too early, or swallows what follows it."
    TOO_MANY_STEPS "too-many-steps" Warning "The end of the action never runs."

    PAWN_WITHOUT_NAME "pawn-without-name" Error "No `npc` line can use the file."
    CFG_MISREAD_VALUE "cfg-misread-value" Warning "The game takes the whole value exactly as it is written."
    CFG_NOT_A_NUMBER "cfg-not-a-number" Error "The game's client throws while reading the file."

    RON_SYNTAX "ron-syntax" Error "The file cannot be used until it parses."
    NEWER_VERSION "newer-version" Error "A newer Ozforge wrote the file; this one leaves it alone."
    NOT_UTF8 "not-utf8" Warning "Each such byte reads as a question mark."
    DUPLICATE_ID "duplicate-id" Error "Only the first of the two can be referred to."
    DANGLING_ID "dangling-id" Error "Whatever depends on the reference is left out."
    JOINT_CYCLE "joint-cycle" Error "The joints have no place in the rig."
    BAD_VALUE "bad-value" Error "A runtime cannot use the value."

    MISSING_JOINT "missing-joint" Error "A runtime that looks the joint up finds nothing."
    BROKEN_CHAIN "broken-chain" Error "The joint does not follow the one that should carry it."
    MISSING_SOCKET "missing-socket" Error "Lock-on or effects have no place on the monster."
    UNSTABLE_SOCKET "unstable-socket" Error "Shadows and ground effects float or sink."
    ATTACK_SOCKET_NAME "attack-socket-name" Warning "A runtime does not find the contact's origin among the attack sockets."
    MISSING_LAYER "missing-layer" Error "The monster cannot block, be hurt, strike or notice, whichever the layer is for."
    MISSING_STATE "missing-state" Error "The monster stands at rest in that state."
    MISSING_MOVESET "missing-moveset" Warning "The monster never does anything."
    UNREACHABLE_ATTACK "unreachable-attack" Warning "The attack is never used."
    EMPTY_CONTACT "empty-contact" Error "The attack cannot be relied on to hit."
    EMPTY_TIER "empty-tier" Error "The monster vanishes at that distance."
    UNSOUND_POSE "unsound-pose" Error "Sockets and volumes end up in unpredictable places."
    OVER_BUDGET "over-budget" Error "An encounter costs more to draw than was planned."
    BUDGET_NEEDS_TAG "budget-needs-tag" Error "The contract allows a larger budget only for a boss or a hero."
    ATTACK_SHORT_OF_RANGE "attack-short-of-range" Warning "The monster attacks from distances at which it cannot hit."
    ACTIVE_UNDER_ONE_STEP "active-under-one-step" Warning "The game can step over the whole active window."
}
