things:
  report: code
  clinic: name 0.1
  nurse: person
  lot: code 0.1
  line: code 0.4
  material: code 0.2
  mill: company 0.5
  inspector: person 0.6
  audit: code
lists:
  defect: [cloudy solution, cracked vials, a missing label, underfilled syringes, a torn seal]
  substance: [borosilicate glass, purified water, butyl rubber, sodium chloride, cellulose]
  verdict: [passed, passed with remarks, failed, suspended]
  diploma: [chemistry, pharmacy, microbiology, mechanical engineering]
filler:
  - Samples were stored as the procedure requires.
  - Instruments had been calibrated beforehand.
  - No patient was harmed.
records:
  complaint:
    about: report
    texts:
      - "Adverse report {report}. {nurse} at the {clinic} clinic found {defect} in a box from lot {lot}. The box was set aside on {date}."
      - "On {date} the {clinic} clinic returned stock marked {lot} because of {defect}. Reported by {nurse}. Our reference is {report}."
  batch:
    about: lot
    texts:
      - "Batch record. {lot} was filled on line {line} on {date}. It used raw material {material}. {inspector} released it."
      - "lot={lot}; line={line}; input={material}; released_by={inspector}; filled={date}"
  goods:
    about: material
    texts:
      - "{material} ({substance}) was bought from {mill} at {amount} a tonne."
      - "Goods received: {substance} under {material}. The delivery came from {mill}. Price per tonne {amount}."
  visit:
    about: mill
    texts:
      - "We audited {mill} at its plant in {city}. The findings are filed as {audit}."
  findings:
    about: audit
    texts:
      - "{audit} closed with {n} observations. Outcome: {verdict}."
  service:
    about: line
    revised: true
    texts:
      - "Maintenance log, {date}. {line} was serviced and stood still for {n} hours."
  training:
    about: inspector
    texts:
      - "{inspector} holds a degree in {diploma} and was certified on {date}."
questions:
  - {path: [complaint], answer: defect, texts: ["What did {nurse} find?", "Why did the {clinic} clinic return stock?"]}
  - {path: [batch], answer: inspector, texts: ["Who released lot {lot}?", "{lot} release"]}
  - {path: [findings], answer: verdict, texts: ["What was the outcome of {audit}?"]}
  - {path: [service], answer: n, pick: latest, texts: ["When was {line} last serviced?"]}
  - {path: [complaint, batch], answer: line, texts: ["On which line was the lot that {nurse} reported filled?", "Who released the batch behind report {report}?"]}
  - {path: [visit, findings], answer: verdict, texts: ["Did {mill} pass its audit?", "How many observations did the audit of {mill} raise?"]}
  - {path: [batch, complaint], answer: defect, texts: ["What was wrong with the product made from {material}?"]}
  - {path: [batch, goods], answer: mill, texts: ["Who supplied the raw material for {lot}?"]}
  - {path: [complaint, batch, goods], answer: mill, texts: ["Which supplier provided the material in the lot that {nurse} complained about?", "Who sold us the input for the stock returned by {clinic}?"]}
  - {path: [complaint, batch, training], answer: diploma, texts: ["What degree does the person who released the lot in {report} hold?"]}
  - {path: [complaint, batch, service], answer: n, pick: latest, texts: ["How long was the most recent maintenance stop of the line that filled the lot in {report}?"]}
  - {path: [goods, visit, findings], answer: verdict, texts: ["What was the audit outcome for the supplier of {material}?"]}
  - {path: [complaint, batch, goods, visit], answer: city, texts: ["Where is the plant of the supplier whose material went into the lot {nurse} reported?"]}
  - {path: [batch, goods, visit, findings], answer: verdict, texts: ["How did the audit of the raw material supplier for {lot} end?"]}
  - {path: [batch], answer: date, texts: ["Which was filled earlier, {lot} or {lot2}?"]}
