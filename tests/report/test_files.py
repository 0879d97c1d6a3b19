"""Files that come back changed give the same report, and damaged ones are refused by line and column."""

import random
import re
import unittest

from report_support import NO_TOOLS, ReportTest
from synthetic import COLUMNS, Run, csv_text


def with_commas(table):
    return [[cell.replace(".", ",").upper() if column.endswith(("_ms", "gflops", "error")) and row is not table[0]
             else cell for column, cell in zip(table[0], row)] for row in table]


def shuffled(table, generator):
    order = generator.sample(range(len(table[0])), len(table[0]))
    return [[row[i] for i in order] for row in [table[0]] + generator.sample(table[1:], len(table) - 1)]


def shouting(table):
    words = ("op", "type", "variant", "block", "status", "cache", "memory", "device", "kind", "unit")
    return [[cell.upper() if row is table[0] or column in words else cell for column, cell in zip(table[0], row)]
            for row in table]


def resaved(table, generator):
    """The table as bytes, after a random choice of all that spreadsheets and people do to it."""
    def maybe():
        return generator.random() < 0.5

    table = with_commas(table) if maybe() else table
    table = shouting(table) if maybe() else table
    table = shuffled(table, generator) if maybe() else table
    if maybe():
        table = [["мой столбец" if row is table[0] else "две\nстроки"] + row + [""] for row in table]
    if maybe():
        table = [[f" {cell}\u00a0" for cell in row] for row in table]
    if maybe():
        table = table[:3] + [[], [""] * len(table[0])] + table[3:] + [[]]
    delimiter = generator.choice(",;\t")
    text = csv_text(table, delimiter=delimiter, lineterminator=generator.choice(["\n", "\r\n"]),
                    quoting=generator.choice([0, 1]))
    text = generator.choice(["", f"sep={delimiter}\r\n", "Работа 3, вариант 5\n\n", 'A "title\n']) + text
    return text.encode(generator.choice(["utf-8", "utf-8-sig", "utf-16", "cp1251"]))


class ChangedFiles(ReportTest):
    def setUp(self):
        super().setUp()
        self.measured = Run(host='Лаб; "1", ПК').preset(["gemm", "axpy"]).sweeps()
        self.expected = self.report(*self.save(self.measured))

    def report_of(self, data):
        (self.folder / "changed.csv").write_bytes(data)
        return self.report("changed.csv")

    def test_any_mix_of_changes(self):
        self.assertIn('| Host | Лаб; "1", ПК |', self.expected)
        for seed in range(20):
            with self.subTest(seed=seed):
                self.assertEqual(self.report_of(resaved(self.measured.table(), random.Random(seed))), self.expected)

    def test_joined_files_each_in_its_own_style(self):
        header, *rows = self.measured.table()
        data = (csv_text([header] + rows[:20]).encode()
                + ("Часть 2\n" + csv_text(with_commas([header] + rows[20:40]), delimiter=";")).encode("cp1251")
                + csv_text(shuffled([header] + rows[40:], random.Random(1)), delimiter="\t").encode("utf-8-sig"))
        self.assertEqual(self.report_of(data), self.expected)

    def test_empty_cells_dropped_from_the_end_of_rows(self):
        self.assertEqual(self.report_of(re.sub(",+\r", "\r", csv_text(self.measured.table())).encode()), self.expected)

    def test_the_same_file_twice(self):
        self.assertEqual(self.report("results", "results/1.csv"), self.expected)

    def test_a_decimal_comma_locale(self):
        self.assertEqual(self.report("results", env={**NO_TOOLS, "LC_ALL": "de_DE.UTF-8"}), self.expected)

    def test_a_guarded_formula_is_text(self):
        self.assertIn("| Host | =1+1 |", self.report(*self.save(Run(host="'=1+1").point("serial", 1))))


class DamagedFiles(ReportTest):
    def refusal(self, data):
        (self.folder / "bad.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        return self.gemmlab("compare", "bad.csv", status=2).stderr

    def test_damaged_cells(self):
        for column, cell, complaint in [
            ("median_ms", "01.май", "expected a number"), ("median_ms", "46143", "contradicts gflops"),
            ("median_ms", "0.00", "rounded to nothing"), ("median_ms", "", "must not be empty"),
            ("total_ms", "1,234", "a fraction or thousands"), ("format", "2", "newer format"),
            ("n", "1.5", "whole number"), ("k", "0", "out of range"), ("threads", "1e300", "out of range"),
            ("type", "f23", "f32, f64"), ("block", "16 by 16", "such as 16x16"),
            ("started_utc", "01/02/2026", "day and month"), ("ci_low_ms", "1e-320", "out of range"),
        ]:
            with self.subTest(column=column, cell=cell):
                run = Run().point("serial", 2.5).point("naive", 1.5, **{column: cell})
                self.assertRegex(self.refusal(csv_text(run.table())),
                                 rf"bad.csv, line 3, column {COLUMNS.index(column) + 1} \({column}\).*{complaint}")

    def test_a_row_of_totals_is_not_a_newer_format(self):
        table = Run().point("serial", 2.5).point("naive", 1.5).table()
        totals = [{"op": "Total", "status": "", "format": "2"}.get(name, cell) for name, cell in zip(*table[:2])]
        self.assertRegex(self.refusal(csv_text([*table, totals])), r"line 4, column 1 \(op\), 'Total'")

    def test_damaged_layout(self):
        good = csv_text(Run().point("serial", 2.5).point("naive", 1.5).table())
        for data, complaint in [
            (good[:-60], "line 3, column .*cut short"),
            (good.replace("2.5", "2,5" + "," * len(COLUMNS)), "line 2, .*wider"),
            (good.replace("host", "name", 1), "no column 'host'"), (good.replace("gbps", "gflops"), "two columns"),
            (good + "Mean,2\r\n", "line 4: this is not a whole row"), ("a,b\n1,2\n", "no header"), ("", "no header"),
            (b"PK\x03\x04\x14\0\0\0", "save it as CSV"), (good.splitlines()[0], "no points"),
        ]:
            with self.subTest(complaint=complaint):
                self.assertRegex(self.refusal(data), complaint)

    def test_a_file_past_the_limit(self):
        with open(self.folder / "huge.csv", "wb") as file:
            file.truncate(1 << 30)
        self.assertIn("limit of 256 MiB", self.gemmlab("compare", "huge.csv", status=2).stderr)

    def test_one_bad_file_in_a_folder(self):
        self.save(Run().point("serial", 1), Run("beta").point("serial", 1).point("omp", 1, median_ms="May-1"))
        text = self.report("results", status=2)
        self.assertIn("results/2.csv, line 3", self.result.stderr)
        self.assertIn("results/2.csv, line 3", text)
        self.assertIn("| Host | alpha |", text)
        self.assertNotIn("beta", text)


if __name__ == "__main__":
    unittest.main()
