"""Proposes the plan for a sheet. All guessing happens here.

A block is a rectangle of figures with its headings, and a table is one or more alike blocks. A
level is one set of headings, such as a header row or a column of labels. Throughout, `lines` are
rows of the sheet with their numbers, and a `window` is the `regions.SheetArea` that is scanned.

First, `tables.layouts_of` finds where the blocks of a sheet stand:

1. `blocks` finds the runs of figures, by a scan (`regions`) or as the officer marked (`extents`).
2. `headers` tells header rows from titles, `captions` reads the titles and the notes, and `sample`
   keeps the first rows. Together these make a `sketch.BlockLayout`.

`tables.find_tables` groups alike blocks into tables. Then `plans.propose_plan` finds what the
headings mean. It makes a `sketch.BlockSketch` of each block, which is a mutable record of the
levels, omissions and questions so far, and passes it through these modules in order:

1. `label_columns` gives each column a role, as `columns` and `code_label_pairs` propose.
2. `blanks` and `period_headings` fill in the labels and the years that are written only once.
3. `sections` and `hierarchy` add the levels of heading rows and of indents.
4. `header_levels` adds those of the header, with `undated_columns`. `hierarchy` then tells
   repeated labels apart.
5. `alike_blocks` makes a table's blocks agree, and `areas` finds the area.
6. `whole_periods`, `period_styles` and `frequencies` settle the periods, and each sketch becomes
   a `plan.Block`.
7. `values` finds how numbers are written, and `identifiers` names the series and the table.

`cells` and `assigned_roles` serve several steps.
"""

__all__ = [
    "alike_blocks",
    "assigned_roles",
    "captions",
    "cells",
    "extents",
    "identifiers",
    "plans",
    "regions",
    "sketch",
    "tables",
    "whole_periods",
]
