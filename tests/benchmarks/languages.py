"""NLI on answers in another language than their sources. The cases are model-written and model-labelled."""

from sklearn.metrics import roc_auc_score

from grounding import check
from grounding.judging.models.defaults import MULTILINGUAL_MODEL

RETURNS = (
    "Unused items can be returned within 30 days of delivery. Refunds go back to the original card. The warranty "
    "covers faulty parts, but it does not cover water damage. Sale items can only be exchanged."
)
LEAFLET = (
    "Take one tablet in the morning with food. Do not drink alcohol during the treatment. If you miss a dose, skip "
    "it and never take two at once. Drowsiness is a common side effect, so avoid driving for the first week."
)
DEAL = (
    "Norvale bought its rival Brightmoor in the spring. Revenue rose after the deal, while profit fell because of "
    "restructuring costs. The board may close the Leeds plant, but it has not yet decided."
)
HAUS = (
    "Haustiere sind im Haus nur mit schriftlicher Zustimmung des Vermieters erlaubt. Fahrräder müssen im Keller "
    "abgestellt werden. Der Mieter zahlt den Strom, die Heizung ist in der Miete enthalten."
)
MUSEE = (
    "Le musée est fermé le lundi. L'entrée est gratuite pour les enfants et les étudiants. Il est interdit de "
    "photographier les tableaux avec un flash, et les sacs à dos doivent rester au vestiaire."
)
# A source, and for each language a faithful answer and one with an error.
CASES = [
    (RETURNS, "Wasserschäden sind von der Garantie ausgeschlossen.",
     "Wasserschäden werden von der Garantie abgedeckt."),
    (RETURNS, "Le remboursement est versé sur la carte d'origine.",
     "Le remboursement est versé sous forme de bon d'achat."),
    (RETURNS, "Los artículos rebajados solo se pueden cambiar.",
     "Los artículos rebajados se pueden devolver con reembolso."),
    (RETURNS, "Os artigos não usados podem ser devolvidos em 30 dias.",
     "Os artigos não usados podem ser devolvidos em 60 dias."),
    (RETURNS, "La garanzia copre le parti che sono difettose.", "La garanzia copre anche il furto del prodotto."),
    (RETURNS, "保修不包括进水造成的损坏。", "保修包括进水造成的损坏。"),
    (RETURNS, "返金は購入時のカードに行われます。", "返金は現金で行われます。"),
    (LEAFLET, "Während der Behandlung sollten Sie auf Alkohol verzichten.",
     "Während der Behandlung ist ein Glas Wein erlaubt."),
    (LEAFLET, "Prenez le comprimé le matin, pendant un repas.", "Prenez le comprimé le soir, avant de vous coucher."),
    (LEAFLET, "Si olvida una dosis, no tome dos a la vez.", "Si olvida una dosis, tome dos la próxima vez."),
    (LEAFLET, "O remédio costuma causar sonolência nos pacientes.",
     "O remédio costuma causar dores de cabeça nos pacientes."),
    (LEAFLET, "È meglio non guidare durante la prima settimana.",
     "Si può guidare senza problemi dalla prima settimana."),
    (LEAFLET, "治疗期间不要饮酒。", "这种药应该空腹服用。"),
    (LEAFLET, "この薬は眠くなることがよくあります。", "この薬には副作用がありません。"),
    (DEAL, "Norvale hat im Frühjahr den Konkurrenten Brightmoor übernommen.",
     "Brightmoor hat im Frühjahr den Konkurrenten Norvale übernommen."),
    (DEAL, "Le bénéfice a baissé à cause des frais de restructuration.",
     "Le bénéfice a augmenté malgré les frais de restructuration."),
    (DEAL, "El consejo podría cerrar la planta de Leeds.", "El consejo ya ha decidido cerrar la planta de Leeds."),
    (DEAL, "A receita aumentou depois da compra da empresa.", "A receita caiu depois da compra da empresa."),
    (DEAL, "Il consiglio non ha ancora deciso sullo stabilimento di Leeds.",
     "Il consiglio ha licenziato il direttore dello stabilimento di Leeds."),
    (DEAL, "收购之后收入增加了，但利润下降了。", "收购之后收入下降了，但利润增加了。"),
    (DEAL, "再編の費用のために利益は減少しました。", "原材料の値上がりのために利益は減少しました。"),
    (HAUS, "You need the landlord's written consent to keep a pet.", "You can keep a pet without asking the landlord."),
    (HAUS, "Bicycles have to be kept in the cellar.", "Bicycles have to be kept in the courtyard."),
    (HAUS, "Heating is included in the rent, but you pay for electricity.",
     "Electricity is included in the rent, but you pay for heating."),
    (MUSEE, "The museum does not open on Mondays.", "The museum does not open on Sundays."),
    (MUSEE, "Students and children get in for free.", "Students and pensioners get in for free."),
    (MUSEE, "You have to leave your backpack in the cloakroom.", "You may take your backpack into the galleries."),
]  # fmt: skip

for scorer in ("nli", "calibrated-nli"):
    good, bad = (
        [check(case[side], [case[0]], scorer=scorer, model=MULTILINGUAL_MODEL) for case in CASES] for side in (1, 2)
    )
    scores = [min(claim.flagged_above() for claim in report.claims) for report in (*good, *bad)]
    print(
        f"{scorer}: {sum(report.status == 'grounded' for report in good)} of {len(good)} faithful answers pass, "
        f"{sum(report.status == 'flagged' for report in bad)} of {len(bad)} errors are caught, "
        f"AUROC {100 * roc_auc_score([1] * len(good) + [0] * len(bad), scores):.1f}"
    )
    for report in (*(r for r in good if r.status != "grounded"), *(r for r in bad if r.status != "flagged")):
        print(f"  {report.claims[0].status}, {report.claims[0].score}: {report.answer}")
