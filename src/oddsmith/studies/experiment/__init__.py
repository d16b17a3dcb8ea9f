"""What the studies on public problems share: trials, the runner, verdicts and the page.

Each such study is a package with four modules, which the workflow imports by name:

measuring    `measure(problem, runs, plan)`: tables of measurements for one problem
summary      `summarise(measured, published, plan)`: the tables of results, with `verdicts`
figures      `draw(tables, published)`: figures by name
document     `TITLE`, `SUBTITLE` and `sections(tables, published, plan)`
"""
