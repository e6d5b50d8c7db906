"""The rows of earlier results and decisions. Each holds a result as JSON text."""

from voicecheck.study.database.connection import Database, now


def add_result(database: Database, result: str) -> None:
    """Store a result, unless it is the same as the last one."""
    database.write(
        """INSERT INTO history (at, result) SELECT ?, ?
           WHERE ? IS NOT (SELECT result FROM history ORDER BY id DESC LIMIT 1)""",
        *(now(), result, result),
    )


def results(database: Database, most: int = -1) -> list[tuple[int, str, str]]:
    """The number, time and result of each entry, newest first."""
    return database.read("SELECT id, at, result FROM history ORDER BY id DESC LIMIT ?", most)


def results_of_other_scorers(database: Database, axis: str, scorer: str) -> list[tuple[int, str]]:
    """The number and result of the entries whose `axis` was not by `scorer`, newest first."""
    return database.read(
        """SELECT id, result FROM history
           WHERE CASE WHEN json_valid(result) THEN json_extract(result, ?) != ? END
           ORDER BY id DESC""",
        *(f"$.baselines.{axis}.scorer", scorer),
    )


def add_decision(database: Database, name: str, why: str, evidence: str) -> None:
    """Store a decision. Earlier ones are kept."""
    database.write(
        "INSERT INTO decisions (at, name, why, evidence) VALUES (?, ?, ?, ?)",
        *(now(), name, why, evidence),
    )


def decisions(database: Database, most: int = -1) -> list[tuple[int, str, str, str, str]]:
    """The number, time, candidate, reason and evidence of each decision, newest first."""
    query = "SELECT id, at, name, why, evidence FROM decisions ORDER BY id DESC LIMIT ?"
    return database.read(query, most)
