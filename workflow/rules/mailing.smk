# From a past campaign to the next one's mailing list.

NEXT = [role for role in ("prospects", "do_not_mail") if role in settings.files]
MAILING_SUMMARY = [
    f"{DATA}/mailing/{name}.json" for name in ["check", "forecast"][: 1 + bool(NEXT)]
]


rule fit_campaign:
    input:
        people=f"{DATA}/full/split.parquet",
        recipes=rules.map_to_numbers.output.recipes,
    output:
        campaign=f"{REPORTS}/campaign.json",
    log:
        f"{LOGS}/fit_campaign.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1500,
    params:
        seed=settings.seed,
        code=code("fit_campaign"),
    script:
        "../../scripts/fit_campaign.py"


use rule fit_campaign as fit_campaign_fold with:
    input:
        people=rules.split.output.people,
        recipes=rules.map_to_numbers.output.recipes,
    output:
        campaign=f"{DATA}/{{fit}}/models/campaign.json",
    log:
        f"{LOGS}/fit_campaign_fold/{{fit}}.log",


rule check_campaign:
    input:
        people=expand(rules.split.output.people, fit=["full", *FOLDS]),
        campaigns=[
            rules.fit_campaign.output.campaign,
            *expand(rules.fit_campaign_fold.output.campaign, fit=FOLDS),
        ],
    output:
        check=f"{DATA}/mailing/check.json",
    log:
        f"{LOGS}/check_campaign.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=800,
    params:
        cost=settings.cost,
        bootstrap_rounds=settings.bootstrap_rounds,
        seed=settings.seed,
        code=code("check_campaign"),
    script:
        "../../scripts/check_campaign.py"


rule list_prospects:
    input:
        **pick(plan.paths, *NEXT),
        campaign=rules.fit_campaign.output.campaign,
    output:
        csv=f"{REPORTS}/mailing_list.csv",
        forecast=f"{DATA}/mailing/forecast.json",
    log:
        f"{LOGS}/list_prospects.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=1500,
    params:
        settings=pick(SETTINGS, "files", "id", "cost", "cost_column", "budget", "quota", "currency"),
        code=code("list_prospects"),
    script:
        "../../scripts/list_prospects.py"


rule draw_mailing:
    input:
        check=rules.check_campaign.output.check,
    output:
        png=f"{REPORTS}/figures/mailing.png",
        svg=f"{REPORTS}/figures/mailing.svg",
        pdf=f"{REPORTS}/figures/mailing.pdf",
    log:
        f"{LOGS}/draw_mailing.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        currency=settings.currency,
        code=code("draw_mailing"),
    script:
        "../../scripts/draw_mailing.py"


rule write_mailing:
    input:
        summary=MAILING_SUMMARY,
        figure=rules.draw_mailing.output.svg,
    output:
        page=f"{REPORTS}/mailing.html",
    log:
        f"{LOGS}/write_mailing.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=500,
    params:
        settings=pick(SETTINGS, "title", "currency", "cost"),
        code=code("write_mailing"),
    script:
        "../../scripts/write_mailing.py"


rule mailing:
    """The fitted campaign, its page, and the mailing list if there are prospects."""
    input:
        rules.write_mailing.output,
        rules.fit_campaign.output,
        rules.list_prospects.output if NEXT else [],
