"""A project with as many published tables as a test or a benchmark asks for."""

import io
from datetime import date, timedelta
from itertools import product

from manifest_studio.catalog.edits import tables
from manifest_studio.ingest.choices import TableChoices
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.ingest.store.stored_plans import StoredPlan, StoredPlans

SUBJECTS = ("Harvest", "Births", "Exports", "Rents", "Wages", "Pupils", "Visitors", "Permits")
AREAS = {"NAT": "The whole country", "N": "Northern Region", "S": "Southern Region"}


def put_tables(editing, count, series_in_each):
    """Every seventh table lacks its licence, and every third has a release planned."""
    catalog, readings = Catalog(), StoredPlans()
    catalog.labels = {("REF_AREA", code): {"label": label} for code, label in AREAS.items()}
    rows = io.StringIO("SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n")
    rows.seek(0, io.SEEK_END)
    for number in range(1, count + 1):
        table, title = f"T{number}", f"{SUBJECTS[number % len(SUBJECTS)]}, survey {number}"
        readings.readings.append(StoredPlan(table, [], TableChoices(), table, title))
        for item in range(1, series_in_each + 1):
            idno = f"{table}.{item}"
            catalog.series[idno] = {
                "name": f"{title}, item {item}",
                "table": table,
                "measurement_unit": "Number",
                "RELEASE": "2025-03-01",
                "SOURCE_URL": f"https://stats.example.org/{table}",
                "citation_requirement": "A fictional office",
                **({"license": "CC0 1.0"} if number % 7 else {}),
            }
            for (rank, area), year in product(enumerate(AREAS, 1), (2022, 2023 + number % 2)):
                rows.write(f"{idno},{area},{year},{600 // rank + item + year % 10}\n")
        if number % 3 == 0:
            due = date.today() + timedelta(days=300 - number)
            catalog.calendar.append({"SERIES": f"{table}.1", "RELEASE": due.isoformat()})
    changes = catalog.changes()
    changes |= {"observations.csv": rows.getvalue().encode(), "readings.json": readings.as_file()}
    tables.replace_data(editing, "Loaded", editing.draft(), changes, tables.ready_for_real_data)
