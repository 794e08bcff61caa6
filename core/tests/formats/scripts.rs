//! How the engine misreads actions, and the fixes for it.

use ozforge_core::Project;

const PATH: &str = "GameData/A.ozls";

fn file(body: &str) -> String {
    format!("entity \"A\" : pickup {{\n  actions {{\n    on_use {{\n{body}\n    }}\n  }}\n}}\n")
}

fn rules(body: &str) -> Vec<&'static str> {
    let project = Project::in_memory([(PATH, file(body))]).unwrap();
    project
        .files()
        .iter()
        .flat_map(|(_, document)| document.problems())
        .map(|problem| problem.rule.name)
        .collect()
}

#[test]
fn sound_scripts_have_no_problems() {
    let body = "var n = 2\n$n += 1\nif ($n >= 3 && $health != -1)\n  msg \"Hi! {both} // fine\"\nelse\n  // later\nendif\nconsume";
    assert_eq!(rules(body), [""; 0]);
}

#[test]
fn each_misreading_is_named() {
    for (body, rule) in [
        ("wait 2", "unknown-opcode"),
        ("teleport 1 2", "misread-statement"),
        ("if ($a)\nendif", "misread-statement"),
        ("if (!$a == 1)\nendif", "misread-statement"),
        ("if ($a = 1)\nendif", "misread-statement"),
        (
            "if ($a > 1)\nheal 1\nelse if ($a > 0)\nheal 2\nendif",
            "misread-statement",
        ),
        ("msg \"hi\" // greet", "misread-statement"),
        ("objective \"Hunt\" += 1", "misread-statement"),
        ("if ($a > 1) { heal 1 }", "brace-style-if"),
        ("if ($a > 1)\nheal 1", "unbalanced-if"),
        ("endif", "unbalanced-if"),
        ("again:\nheal 1", "label-ends-action"),
        ("heal 1\n}\non_use {", "bad-action-name"),
        (&"heal 1\n// note\n".repeat(16), "too-many-steps"),
    ] {
        assert_eq!(rules(body), [rule], "{body}");
    }
    assert!(rules("msg \"smile :}\"").contains(&"stray-brace"));
    assert!(rules("# open {").contains(&"stray-brace"));
}

#[test]
fn fixes_give_what_was_meant() {
    for (before, after) in [
        ("  Heal 5", "  heal 5"),
        ("if($a > 1)\nendif", "if ($a > 1)\nendif"),
        (
            "if ($a > 1)\n  heal 1\nelse\n  # none\nendif",
            "if ($a > 1)\n  heal 1\n  # none\nendif",
        ),
        (
            "  if ($a > 1) {\n    heal 1\n  } else {\n    heal 2\n  }",
            "  if ($a > 1)\n    heal 1\n  else\n    heal 2\n  endif",
        ),
    ] {
        let mut project = Project::in_memory([(PATH, file(before))]).unwrap();
        let id = project.files().find(PATH).unwrap();
        let fix = project
            .files()
            .get(id)
            .unwrap()
            .problems()
            .remove(0)
            .fix
            .unwrap();
        project
            .edit("Fix", &[], |edit| fix.apply(edit, id))
            .unwrap();
        assert_eq!(
            str::from_utf8(project.files().get(id).unwrap().bytes()).unwrap(),
            file(after)
        );
    }
}
