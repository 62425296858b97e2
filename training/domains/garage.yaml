# A chain of garages: job cards, parts, fitters and vans.
things: {job: JC99999|JC-99999, van: ^^99 ^^^ 0.2, part: 9999-^9 0.4, maker: company 0.7, fitter: person 0.9, depot: name 0.8}
roles: {tester: fitter, foreman: fitter, replaced: part}
lists:
  symptom: [grinding when braking // noisy brakes, blue smoke at idle // a smoking exhaust, no heat in the cab // a cold cab, pulls to the left // steering drift, flat battery every morning // starting trouble]
  component: [brake disc, glow plug, heater matrix, track rod, alternator]
  trade: [auto electrics, diesel engines, bodywork, gearboxes]
  topic: [The tyre bay, Oil disposal, The booking diary, Tool calibration, The courtesy car]
  remark: [needs another look, was discussed again, is much as it was, will be reviewed in the spring, causes few complaints]
records:
  card:
    about: job
    texts:
      - "Job card {job}, {date}. Van {van} from {city}: {symptom}. Fitted {part}. Work by {fitter}, road test by {tester}."
      - "{job}\nreg: {van} ({city})\nfault: {symptom}\npart: {part}\nfitter: {fitter}\ntested: {tester}"
      - "{fitter} sorted {van} ({city} driver says {symptom}) under {job}. We had no {other_part} in, so {part} went on. See also {other_job}."
  stock:
    about: part
    texts: ["{part} {component}, made by {maker}, {amount} a box. Supersedes {replaced}.", "Not to be mixed up with {other_part}: the {component} {part} comes from {maker}."]
  account:
    about: maker
    texts: ["{maker} ship from {city} and give us {n} days to pay.", "Supplier: {maker}\nWarehouse: {city}\nTerms: net {n}\nOpened by: {other_fitter}"]
  profile:
    about: fitter
    texts: ["{fitter} trained in {trade} and works at {depot}.", "Name: {fitter}\nSite: {depot}\nQualified: {trade}\nCover: {other_fitter}"]
  site:
    about: depot
    texts: ["{depot} has {n} ramps. {foreman} runs the floor.", "Foreman at {depot} ({n} ramps) is {foreman}, who took over from {other_fitter}."]
  mileage:
    about: van
    revised: true
    texts: ["{date}: {van} showed {amount} miles.", "Odometer check of {van} on {date}: {amount}."]
  reminder: {about: van, times: [0, 1], texts: ["The driver of {van} left a jacket in reception.", "Please move {van}, it blocks {other_van}."]}
filler: ["{topic} {remark}.", "As of {weekday}, it {remark}.", "{topic} {remark}, and nobody minds."]
noise: ["The {city} branch shuts early on {weekday}.", "{other_fitter} is collecting for the raffle."]
questions:
  - {path: [card], answer: part, texts: ["What was fitted on {job}?"]}
  - {path: [card, tester>profile], answer: trade, texts: ["What is the person who road-tested {job} qualified in?"]}
  - {path: [card, part>stock, maker>account], answer: n, texts: ["How long do we have to pay whoever makes the part used on {job}?", "Payment terms with the maker of the part that cured {symptom} on the {city} van?"]}
  - {path: [card, fitter>profile, depot>site], answer: n, texts: ["How many ramps are there where the mechanic who did {job} works?"]}
  - {path: [card, part>stock, replaced>stock, maker>account], answer: city, texts: ["The part on {job} superseded an older one. Where does that one's maker ship from?"]}
  - {path: [stock, part>card.part], answer: fitter, texts: ["Who fitted the {component} from {maker}?"]}
  - {path: [card, van>mileage], answer: amount, pick: latest, texts: ["What is the latest mileage of the van in {job}?"]}
  - {path: [card, part>stock], answer: maker, texts: ["Did {job} and {job2} use parts from the same manufacturer?"]}
