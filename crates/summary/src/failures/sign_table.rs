//! The one table of what announces a failure. To teach summaries a new sign, add it here.

use super::judges::{self, Spot};
use super::severity::Severity;

pub struct Sign {
    /// In lower case, and found in any ASCII case. Each has three bytes or more.
    pub literals: &'static [&'static str],
    /// Exact strings that overlap a literal where it reports a failure, and seldom occur elsewhere.
    /// A flood is searched for these alone, so that few of its lines need a judge. Each has four bytes
    /// or more.
    pub triggers: &'static [&'static str],
    /// Says what a literal means where it stands.
    pub judge: fn(Spot) -> Option<Severity>,
    /// Lines that have this sign. Each is tested in the middle of a long stream.
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests read it"))]
    pub examples: &'static [&'static str],
}

/// The first so many signs are the words that most tools use for a failure.
pub const GENERAL_SIGNS: usize = 2;

pub const SIGNS: &[Sign] = &[
    Sign {
        literals: &["erro", "exception"],
        triggers: &[
            "ERRO",
            "ror:",
            "ror[",
            "ror]",
            "ror\"",
            "ror  ",
            ": error",
            "=error",
            " errors",
            "erro:",
            "Exception",
        ],
        judge: judges::error_word,
        examples: &[
            "error[E0308]: mismatched types",
            "erro: o arquivo sumiu",
            "java.io.IOException: Broken pipe",
            "Found 279 errors in 9 files",
        ],
    },
    Sign {
        literals: &["fail"],
        triggers: &["FAIL", "Fail", " fail", "fail:", "failed:", "\"fail"],
        judge: judges::failure_word,
        examples: &[
            "--- FAIL: TestDuty (0.00s)",
            "fail: Shop.Orders[0] no stock",
            "job build failed",
            "Tests run: 372, Failures: 3",
        ],
    },
    Sign {
        literals: &["falh", "fallo", "falló", "fallid", "fallar"],
        triggers: &["FALH", " falh", " fall"],
        judge: judges::failure_word,
        examples: &[
            "FALHOU soma o carrinho",
            "la compilación falló",
            "3 pruebas fallidas",
        ],
    },
    Sign {
        literals: &["fatal", "panic", "critical"],
        triggers: &["FATAL", "atal", "PANIC", "panic", "CRITICAL", "tical:"],
        judge: judges::crash_word,
        examples: &[
            "fatal: bad object HEAD",
            "thread 'main' panicked at",
            "critical: disk is full",
        ],
    },
    Sign {
        literals: &[
            "segmentation fault",
            "core dumped",
            "falha de segmentação",
            "violación de segmento",
        ],
        triggers: &["Segmentation", "dumped", " de segm"],
        judge: |_| Some(Severity::Crash),
        examples: &[
            "Segmentation fault",
            "Aborted (core dumped)",
            "Violación de segmento",
        ],
    },
    Sign {
        literals: &["not ok"],
        triggers: &["not ok"],
        judge: judges::not_ok,
        examples: &["not ok 7 - rounds the total"],
    },
    Sign {
        literals: &["✗", "✘", "✖", "✕", "❌", "●", " × "],
        triggers: &["✗ ", "✘ ", "✖ ", "✕ ", "❌ ", "● ", " × "],
        judge: judges::mark,
        examples: &["  ✕ rounds the total (3 ms)", " × rounds the total"],
    },
    Sign {
        literals: &[
            "err!",
            "undefined reference",
            "command not found",
            "\"level\":50",
            "\"level\":60",
        ],
        triggers: &["ERR!", "d reference", "d not found", "l\":50", "l\":60"],
        judge: |_| Some(Severity::Error),
        examples: &[
            "npm ERR! code ELIFECYCLE",
            "main.o: undefined reference to `total'",
            r#"{"level":50,"msg":"no stock"}"#,
        ],
    },
    Sign {
        // It opens a report, as a test's name does. The error comes last.
        literals: &["traceback ("],
        triggers: &["Traceback"],
        judge: |_| Some(Severity::FailedTest),
        examples: &["Traceback (most recent call last):"],
    },
    Sign {
        literals: &["conflict ("],
        triggers: &["CONFLICT"],
        judge: |spot| {
            spot.rest()
                .starts_with(b"CONFLICT")
                .then_some(Severity::Error)
        },
        examples: &["CONFLICT (content): Merge conflict in cart.js"],
    },
    Sign {
        literals: &["assert"],
        triggers: &["  assert "],
        judge: judges::assertion,
        examples: &["E       assert 1999 == 2000"],
    },
    Sign {
        literals: &[
            "exit code",
            "exit status",
            "exit value",
            "exited with",
            "return code",
            "non-zero code",
            "código de saída",
            "código de salida",
        ],
        triggers: &["xit code", "xit status", "xited with", "digo de sa"],
        judge: judges::exit_status,
        examples: &[
            "worker exited with code 137",
            "exit status 2",
            "código de saída 1",
        ],
    },
    Sign {
        literals: &[
            " 500", " 502", " 503", " 504", ":500", ":502", ":503", ":504", "=500", "=502", "=503",
            "=504",
        ],
        triggers: &[" 500 ", " 502 ", " 503 ", " 504 ", "\":50", "s=50"],
        judge: judges::http_status,
        examples: &[
            r#""GET /cart HTTP/1.1" 500 -"#,
            "POST /cart 503 12 ms",
            r#"{"path":"/cart","status":502}"#,
        ],
    },
    Sign {
        literals: &[
            "no such file",
            "no space left",
            "not found",
            "denied",
            "refused",
            "cannot ",
            "can't ",
            "could not ",
            "couldn't ",
            "unable to ",
            "timed out",
            "out of memory",
            "killed",
            "abort",
            "unexpected",
            "mismatch",
            "died",
            "invalid ",
            "undefined",
        ],
        triggers: &[": cannot"],
        judge: judges::complaint,
        examples: &["cp: cannot stat 'cart.js'", "the worker was killed"],
    },
    Sign {
        literals: &[
            "não é possível",
            "não foi possível",
            "não encontrad",
            "não existe",
            "inexistente",
            "permissão negada",
            "recusad",
            "no se puede",
            "no se pudo",
            "no se ha podido",
            "no se encontr",
            "no encontrad",
            "no existe",
            "denegad",
            "rechazad",
            "inválid",
            "fehler",
            "错误",
        ],
        triggers: &[": não", ": no se"],
        judge: judges::complaint,
        examples: &[
            "cp: não foi possível abrir 'a'",
            "rm: no se puede borrar 'a'",
        ],
    },
    Sign {
        literals: &["@@ -"],
        triggers: &[],
        judge: |_| Some(Severity::Mention),
        examples: &["@@ -1,3 +1,3 @@"],
    },
    Sign {
        literals: &["warn", "aviso", "advertencia"],
        triggers: &[],
        judge: judges::warning_word,
        examples: &[
            "warning: unused variable `total`",
            "aviso: variável sem uso",
        ],
    },
];
