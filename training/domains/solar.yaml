# A rooftop solar installer: alarms, installed systems, inverter models, subcontractors and grid connections.
linked: true
things: {alarm: alm_%%%%%%, system: PV-99999 0.3, customer: address 0.3, model: <Word>-9K|^^9999TL 0.75, brand: company 0.7, crew: <Family> Roofing|<Word> Electrical 0.85, grid: <Word> Networks 0.9, tariff: <word>-saver|<word>-flex 0.85}
roles: {older: model, responder: crew, installer: crew}
staffed: false
lists:
  error: [arc fault // arcing, low insulation // an insulation fault, overvoltage // high voltage, comms lost // a dropped link, fan stall, string mismatch]
  roof: [slate, clay tile, standing seam, flat felt, corrugated]
  place: [barn, bungalow, school, warehouse, clinic, boathouse]
  cooling: [fanless, single fan, twin fan, liquid]
  topic: [Scaffold hire, Bird mesh, The shading survey, Harness checks]
  state: [is quoted separately, slows down in winter, has a new checklist, is under review]
records:
  alert:
    about: alarm
    texts:
      - "{date} WARN id={alarm} system={system} error=\"{error}\" day={weekday} dispatched={responder} lost_kwh={amount}"
      - "On {weekday} monitoring raised {alarm} for {error} on {system}, losing {amount} kWh. We sent {responder} to look."
      - "#ops {weekday}: {system} is showing {error} ({alarm}), {amount} kWh down so far. {responder} are on their way"
  handover:
    about: system
    texts:
      - "{installer} installed {system} on the {roof} roof of a {place} for {customer}, with a {model} inverter, connected to {grid}."
      - "System: {system}\nProperty: {place}, {roof} roof\nOwner: {customer}\nInverter: {model}\nInstaller: {installer}\nNetwork: {grid}"
      - "To: {customer}\nSubject: {system} is live\n\n{installer} have finished the {roof} roof of your {place}. {grid} have approved the {model} inverter."
  account:
    about: customer
    texts: ["{customer} is billed in {city} and exports on the {tariff} tariff.", "login={customer} billing_town={city} tariff={tariff}"]
  sheet:
    about: model
    texts:
      - "The {model} from {brand} is a {cooling} inverter rated at {amount} W. It supersedes the {older}."
      - "Model: {model}\nBrand: {brand}\nCooling: {cooling}\nRating: {amount} W\nReplaces: {older}"
      - "| {model} | {brand} | {cooling} | {amount} W | successor to {older} |"
  maker:
    about: brand
    texts: ["{brand} give a {n} year warranty. Returns go to {city}; their approved repairer is {crew}.", "Manufacturer: {brand}\nWarranty: {n} years\nReturns: {city}\nApproved repairer: {crew}"]
  sub:
    about: crew
    texts: ["{crew} work out of {city} at a day rate of {amount}, and are accredited by {grid}.", "Subcontractor: {crew}\nYard: {city}\nDay rate: {amount}\nAccredited by: {grid}"]
  network:
    about: grid
    texts: ["{grid} cap export at {n} kW. Their control room is in {city}.", "operator {grid} | export limit {n} kW | control room {city}"]
  plan:
    about: tariff
    texts: ["The {tariff} tariff pays {n} cents a unit, unlike {other_tariff}.", "Tariff: {tariff}\nExport rate: {n} cents"]
  service:
    about: system
    revised: true
    texts: ["{crew} serviced {system} on {date}; the meter read {amount} kWh.", "{date} SERVICE {system} by={crew} meter={amount}"]
filler: ["{topic} {state}.", "On {roof} roofs it {state}."]
noise: ["Hail is forecast for {city} on {weekday}.", "{other_crew} tell us: {topic} {state}."]
questions:
  - {path: [alert], answer: error, texts: ["What was {alarm} about?", "Which error set off {alarm}?"]}
  - {path: [handover], answer: model, texts: ["Which inverter does {system} have?", "What inverter went in at the {place} with the {roof} roof?"]}
  - {path: [alert, responder>sub], answer: amount, texts: ["Day rate of the crew sent to {alarm}?", "What does the firm we sent for {error} on {weekday} charge?"]}
  - {path: [handover, network], answer: n, texts: ["What's the export cap at the {place} with the {roof} roof?", "What limit does {system}'s network operator set?"]}
  - {path: [account, customer>handover.customer], answer: installer, texts: ["Who installed the panels for {customer}?", "{customer} has a leak. Which firm did the install?"]}
  - {path: [alert, handover, sheet], answer: amount, texts: ["What is the inverter behind {alarm} rated at?", "Rating of the inverter on the system that had {error} on {weekday}?"]}
  - {path: [alert, handover, installer>sub], answer: city, texts: ["Where is the installer of the system in {alarm} based?", "A system showed {error} on {weekday}. Where is its installer's yard?"]}
  - {path: [alert, handover, network], answer: city, texts: ["Where is the grid control room for {alarm}?", "Where is the control room of the network serving the system in {alarm}?"]}
  - {path: [handover, sheet, maker], answer: n, texts: ["How long is the inverter warranty at the {place} with the {roof} roof?", "What warranty does the maker of {system}'s inverter give?"]}
  - {path: [handover, account, plan], answer: n, texts: ["What export rate does {system} earn?", "What does the tariff of the owner of the {place} with the {roof} roof pay?"]}
  - {path: [handover, sheet, older>sheet], answer: cooling, texts: ["How was the predecessor of {system}'s inverter cooled?", "Cooling of the model superseded by the inverter at the {roof}-roofed {place}?"]}
  - {path: [sheet, maker, crew>sub], answer: amount, texts: ["What's the day rate of the approved repairer for the {model}?", "What does the repairer of the {cooling} inverter from {brand} charge?"]}
  - {path: [alert, handover, sheet, maker], answer: city, texts: ["The inverter in {alarm} is dead. Where do we return it?", "Where do returns go for the inverter that had {error} on {weekday}?"]}
  - {path: [alert, handover, account, plan], answer: n, texts: ["What export rate is the customer hit by {alarm} on?", "What does the tariff pay the owner of the system with {error} on {weekday}?"]}
  - {path: [handover, sheet, older>sheet, maker], answer: n, texts: ["What warranty has the maker of the model that {system}'s inverter replaced?", "Warranty on the predecessor of the inverter at the {roof}-roofed {place}?"]}
  - {path: [handover, sheet, maker, crew>sub], answer: city, texts: ["Where is the approved repairer for {system}'s inverter based?", "The {place} with the {roof} roof needs an inverter repair. Where is the approved firm?"]}
  - {path: [alert, handover, installer>sub, network], answer: city, texts: ["Where is the control room of the operator accrediting the installer of {alarm}'s system?", "In which town is the accreditor of whoever installed the system in {alarm}?"]}
  - {path: [handover, sheet], answer: brand, texts: ["Do {system} and {system2} use the same inverter brand?", "Who makes the inverters on {system} and {system2}?"]}
  - {path: [alert, handover], answer: installer, texts: ["Did one firm install the systems in {alarm} and {alarm2}?", "Do {alarm} and {alarm2} trace to the same installer?"]}
  - {path: [alert, system>service], answer: amount, pick: latest, texts: ["Latest meter reading for the system in {alarm}?", "What did the meter last read where we had {error} on {weekday}?"]}
  - {path: [service, crew>sub], answer: city, pick: latest, texts: ["Where is the firm that last serviced {system} based?", "From which yard was {system} most recently serviced?"]}
  - {path: [handover, system>service, crew>sub], answer: amount, pick: earliest, texts: ["Day rate of whoever first serviced the {place} with the {roof} roof?", "What does the crew from the earliest service of {customer}'s system charge?"]}
