# The mail archive of an energy trading desk: deals, confirmations, credit and gas scheduling.
staffed: false
things: {deal: ^^9999.9|^99999.9, box: address 0.6, who: person, firm: company 0.5, isda: MA-99-^^999, meter: 98-9999|99-99999 0.4, pipe: <Word> Pipeline|<Family> Gas Transmission 0.6}
roles: {trader: box, checker: box, analyst: box, parent: firm}
lists:
  product: [fixed-price swap // fixed-for-floating trade, basis swap // locational spread, daily call // option to buy, firm baseload // flat physical supply, park and loan // short-term storage trade]
  strip: [Nov-Mar // winter, Apr-Oct // summer, bal month // the rest of the month, prompt // next month, cal strip // the whole year]
  desk: [West gas, East power, risk control, structuring, credit]
  law: [New York, Texas, English, Alberta]
  topic: [Storage, The forward curve, Bidweek, Counterparty credit, Pipeline capacity]
  remark: [looks soft, is on the morning call, moved on the forecast, can wait for month end]
records:
  recap:
    about: deal
    texts:
      - "From: {trader}\nTo: {checker}\nCc: {other_box}\nSubject: done\n\nSold {firm} a {product}, {strip}, at meter {meter}. In as {deal}, replaces {other_deal}. Pls verify."
      - "From: {checker}\nTo: {other_box}\nSubject: RE: {deal}\n\nChecked, ties out.\n\n> {trader} wrote:\n> did {strip} {product} w/ {firm}, mtr {meter}. {other_firm} passed."
  credit:
    about: firm
    texts:
      - "From: {analyst}\nTo: {other_box}\nSubject: credit cleared\n\nI reviewed {firm} (no relation to {other_firm}). Papered under {isda}, guaranty from {parent}."
      - "From: {other_box}\nTo: {other_box}\nSubject: FW: {firm}\n\n> Credit review by {analyst}\n> master: {isda}\n> guarantor: {parent}, previously {other_firm}"
  master:
    about: isda
    texts:
      - "From: {other_box}\nTo: {other_box}\nSubject: executed\n\nUnlike {other_isda}, {isda} is under {law} law. Threshold ${amount}."
      - "From: {other_box}\nTo: {other_box}\nSubject: Re: {isda}\n\n{law} law, threshold ${amount}.\n> same terms as {other_firm}?"
  point:
    about: meter
    texts:
      - "From: {other_box}\nTo: {other_box}\nSubject: noms\n\n{meter} is on {pipe}, not {other_pipe}. Pls renominate."
      - "From: {other_box}\nTo: {other_box}\nSubject: RE: cuts\n\n{pipe} flows mtr {meter}.\n> is that the one next to {other_meter}?"
  notice:
    about: pipe
    texts:
      - "From: {other_box}\nTo: {other_box}\nSubject: {pipe}\n\nTheir gas control sits in {city}. Fuel is {n} bp."
      - "From: {other_box}\nTo: {other_box}\nSubject: FW: tariff\n\n> {pipe} | gas control {city} | fuel {n} bp | ties into {other_pipe}"
  directory:
    about: box
    texts:
      - "From: directory@floor.example\nTo: {other_box}\nSubject: address book\n\n{who} <{box}>, {desk}. Backup: {other_who}"
      - "From: {box}\nTo: {other_box}\nSubject: my details\n\nI have {other_who}'s old seat in {desk}.\n\n{who}"
  mark:
    about: deal
    revised: true
    texts:
      - "From: risk@floor.example\nTo: {other_box}\nSubject: MTM {date}\n\n{deal} marked at ${amount}."
      - "From: {other_box}\nTo: risk@floor.example\nSubject: RE: {deal}\n\n${amount} at the {date} close.\n> need the mark"
  chase: {about: firm, times: [0, 1], texts: ["From: {other_box}\nTo: {other_box}\nSubject: dinner\n\n{firm} are in town {weekday}. No credit talk.", "From: {other_box}\nTo: {other_box}\nSubject: RE: {firm}\n\nTry {other_who}.\n> who has their fax number?"]}
filler: ["{topic} {remark}.", "{topic} {remark}, per {colleague}."]
noise: ["From: {other_box}\nTo: {other_box}\nSubject: {weekday} notes\n\n{topic} {remark}.", "From: {other_box}\nTo: {other_box}\nSubject: RE: collateral training\n\nMoved to {city}.\n> must traders attend?"]
questions:
  - {path: [recap], answer: firm, texts: ["Who is the counterparty on {deal}?", "{deal} counterparty"]}
  - {path: [recap, checker>directory], answer: who, texts: ["What is the name of the person who verified {deal}?", "Who double-checked the {product} for {strip}?"]}
  - {path: [recap, firm>credit, isda>master], answer: law, texts: ["Which jurisdiction governs our agreement with the counterparty on {deal}?", "Which jurisdiction governs our contract with the buyer of the {product} for {strip}?"]}
  - {path: [recap, firm>credit, analyst>directory], answer: who, texts: ["Who vetted the finances of the buyer in {deal}?", "Name the analyst who assessed our customer on the {product} for {strip}."]}
  - {path: [recap, meter>point, pipe>notice], answer: city, texts: ["Where are the dispatchers based for the line that delivers {deal}?", "From which city is the line carrying the {product} for {strip} operated?"]}
  - {path: [recap, firm>credit, parent>credit, isda>master], answer: amount, texts: ["How much unsecured exposure is allowed by our agreement with the company backing the buyer in {deal}?", "When is collateral due under our contract with the backer of the customer on the {product} for {strip}?"]}
  - {path: [directory, box>recap.trader, firm>credit], answer: parent, texts: ["Which company stands behind the customer that {who} traded with?", "Who backs the buyer in the trade {who} made?"]}
  - {path: [recap, deal>mark], answer: amount, pick: latest, texts: ["What is the most recent valuation of the {product} for {strip}?", "What is our trade with {firm} worth now?"]}
  - {path: [directory, box>recap.trader, deal>mark], answer: amount, pick: earliest, texts: ["What was the first valuation of the trade {who} made?", "Earliest value of the sale by {who}?"]}
  - {path: [recap, firm>credit, isda>master], answer: law, texts: ["Are the agreements behind {deal} and {deal2} in the same jurisdiction?", "Compare governing law for the buyers in {deal} and {deal2}."]}
  - {path: [recap, trader>directory], answer: desk, texts: ["Were {deal} and {deal2} traded by people on the same team?", "Which teams are the traders of {deal} and {deal2} on?"]}
