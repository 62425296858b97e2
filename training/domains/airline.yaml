# Terse operational logs, partly in upper case.
staffed: true
things: {report: code, flight: code, tail: code 0.2, captain: person 0.4, engine: code, shop: company 0.7, lessor: company 0.7}
lists:
  event: [BIRD STRIKE, GALLEY SMOKE, HARD LANDING, LIGHTNING STRIKE, TYRE BURST, cabin pressure loss, fuel imbalance]
  state: [AOG, SERVICEABLE, IN HANGAR, AWAITING PARTS, STORED, released with limits]
  model: [A320, A321, B737, B787, E190, ATR72]
records:
  occurrence:
    about: report
    texts: ["ASR {report} {flight} {event}", "{date} {event} reported by crew of {flight}. Filed as {report}. {colleague} advised.", "DUTY LOG: stand {n} blocked after {event} (inbound {flight}). Safety ref {report}."]
  movement:
    about: flight
    texts: ["MVT {flight} REG {tail} DEST {city} PIC {captain}", "Capt {captain} took {tail} to {city} as {flight}, {n} min late.", "{tail} OFF BLOCKS FOR {city}. Loadsheet {flight} signed by commander {captain}."]
  fleet:
    about: tail
    texts: ["{tail} {model} ENG1 {engine} LSR {lessor}", "{model} {tail} on dry lease from {lessor} since {date}. Powerplant fitted: {engine}.", "Rent {amount} due to {lessor} for {tail} ({model}, incl. reserves on {engine})."]
  techlog:
    about: tail
    revised: true
    texts: ["{date} {tail} {state}", "MCC {date}: acft {tail} now {state}. Auth {colleague}.", "Morning brief {date}. Planning to show {tail} as {state}."]
  overhaul:
    about: engine
    texts: ["ESN {engine} OVH {shop} COST {amount}", "{shop} stripped and rebuilt {engine}. Billed {amount}.", "PAY {amount} TO {shop}, shop visit ended {date}, ref {engine}."]
  approval:
    about: shop
    texts: ["MRO {shop} STN {city}", "{shop} audited at its {city} works by {colleague}. {n} findings.", "Freight for {shop}: deliver to gate {n}, {city}."]
  crew:
    about: captain
    texts: ["CPT {captain} BASE {city}", "{captain} rostered out of {city} from {date}.", "Transfer approved: {captain} now reports for duty at {city}."]
  filing: {about: report, times: [0, 2], texts: ["{report} ACK {date}", "Incident {report}: pilot and aircraft details withheld from the public summary.", "{report} on agenda for {weekday}, item {n}.", "PHOTOS FOR {report} REQ BY {colleague}"]}
  ramp: {about: flight, times: [1, 3], texts: ["{flight} CATERING {n} MEALS SHORT", "Gate change {flight}. Passengers walked to the plane.", "FUEL {flight} {amount} KG", "{flight}: pilot asked for {n} min more de-icing. {colleague} informed."]}
  cabin: {about: tail, times: [0, 2], texts: ["{tail} DEEP CLEAN {date}", "Engine covers for {tail} returned to stores.", "{tail} towed to stand {n}.", "Plane {tail} wanted for a photo shoot. Ask {colleague}."]}
  trend: {about: engine, times: [0, 2], texts: ["{engine} OIL UPLIFT NORMAL {date}", "Engine {engine}: trend data upload late by {n} h.", "Service manual index for {engine} reprinted by {colleague}."]}
  roster: {about: captain, times: [0, 2], texts: ["{captain} SIM CHECK {date} PASS", "Pilot {captain}: hotel claim {amount} approved.", "{captain} MEDICAL DUE {n} DAYS"]}
  vendor: {about: shop, times: [0, 2], texts: ["{shop} NEW RATES FROM {date}", "{shop} offers a course on engine repair, {n} places.", "Portal login for {shop} reset by {colleague}."]}
questions:
  - {path: [occurrence], answer: event, texts: ["What happened on {flight}?", "{report} incident type"]}
  - {path: [fleet], answer: lessor, texts: ["Who owns {tail}?", "Who do we rent {tail} from?"]}
  - {path: [occurrence, movement], answer: captain, texts: ["Who was flying in {report}?", "{report} pilot"]}
  - {path: [movement, fleet], answer: model, texts: ["What kind of plane flew {flight}?", "{flight} aircraft type"]}
  - {path: [movement, occurrence], answer: event, texts: ["What went wrong on {captain}'s trip?", "What happened to {tail} on the way to {city}?"]}
  - {path: [occurrence, movement, crew], answer: city, texts: ["Where is the {report} pilot stationed?", "home airport of the pilot in {report}"]}
  - {path: [occurrence, movement, fleet], answer: lessor, texts: ["Who owns the plane in {report}?", "{report} aircraft's leasing firm"]}
  - {path: [fleet, overhaul, approval], answer: city, texts: ["In which town was {tail}'s engine rebuilt?", "What city did {tail}'s engine go to for repair?"]}
  - {path: [movement, fleet, overhaul], answer: amount, texts: ["Price of the engine rebuild on the {flight} plane?", "How much was the engine work on the jet that flew {flight}?"]}
  - {path: [occurrence, movement, fleet, overhaul], answer: shop, texts: ["Who serviced the engine in {report}?", "engine repairer for the {report} plane"]}
  - {path: [movement, techlog], answer: state, pick: latest, texts: ["Is the {flight} plane grounded now?", "latest condition of the jet used for {flight}"]}
  - {path: [occurrence, movement, techlog], answer: state, pick: latest, texts: ["Can the plane from {report} fly at present?", "current status of the {report} aircraft"]}
  - {path: [movement, fleet], answer: model, texts: ["Same kind of plane on {flight} and {flight2}?", "Did {flight} and {flight2} use the same aircraft type?"]}
