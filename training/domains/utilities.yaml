# An electricity distribution network: fault calls, meters, feeders, substations and field crews.
things: {fault: INC-9999-^|F99999999, meter: ^99^^99999 0.1, feeder: 11kV-^^999|FDR 9999 0.4, substation: <Word> Primary|<Word> Grid 0.6, crew: <word>-99|OHL-^99 0.6, lead: person 0.3, engineer: person 0.5, mail: address}
lists:
  complaint: [no supply // a power cut, flickering lights // lights that flicker, burning smell at the cut-out // a smell of burning, low voltage // weak power, blank display // a dead screen, service cable down // a fallen wire]
  premises: [bakery, care home // nursing home, dental surgery // dentist, primary school, launderette // laundry, chapel]
  tariff: [single rate, day and night, prepayment, half-hourly]
  permit: [live low-voltage work, cable jointing, pole climbing, high-voltage switching]
  matter: [Tree cutting, The smart meter rollout, Storm readiness, Generator hire, The standby rota, Street works notices]
  progress: [is behind plan, will be reported to the regulator, drew two complaints, resumes next quarter, needs more crews]
records:
  call:
    about: fault
    texts:
      - "{date} OMS {fault} OPEN site=\"{premises}, {city}\" reason=\"{complaint}\" msn={meter} assigned={crew}"
      - "The {premises} in {city} rang about {complaint}. Caller read out meter {meter}. Gave reference {fault} and sent crew {crew}."
      - "dispatch: {crew}, can you take {fault}? {other_crew} are tied up\ndispatch: {complaint}, {premises}, {city}, meter {meter}\n{crew}: on our way"
  supply:
    about: meter
    texts: ["Meter serial: {meter}\nTariff: {tariff}\nFed from: {feeder}", "Connected to {feeder}, meter {meter} is billed as {tariff}. It replaced {other_meter}."]
  circuit:
    about: feeder
    texts: ["Feeder {feeder} leaves {substation} and serves {amount} customers.", "{substation} / outgoing way {feeder} / {amount} customers / backfeed {other_feeder}"]
  asset:
    about: substation
    texts: ["{substation} has {n} breakers. For access write to {mail}.", "Access requests: {mail}\nSubstation: {substation}\nBreakers: {n}"]
  directory:
    about: mail
    texts: ["{engineer} <{mail}>, network engineer, {city} office", "From: {mail}\nSubject: new desk\n\nI am at the {city} office now.\n{engineer}"]
  team:
    about: crew
    texts: ["Crew {crew} works out of {city} under chargehand {lead}.", "{lead} leads {crew}; vans are kept at the {city} depot."]
  authorisation:
    about: lead
    texts: ["This certifies that {lead} is authorised for {permit}.", "Authorised for: {permit}\nHolder: {lead}\nCountersigned: {other_engineer}"]
  reading:
    about: meter
    revised: true
    texts: ["READ|{meter}|{date}|{amount} kWh", "On {date} the register of {meter} stood at {amount} kWh."]
  courtesy: {about: fault, times: [0, 1], texts: ["SMS sent: sorry about {fault}. Reply 1 to 5 to rate our crew.", "Left a voicemail about {fault} on {weekday}."]}
filler: ["{matter} {progress}.", "In the {city} district it {progress}.", "{matter} {progress}, as of {weekday}."]
noise: ["Planned outage in {city} on {weekday}; every {premises} has had a letter.", "Advice for callers with {complaint}: check the trip switch first.", "Crew {other_crew} has a van in for service."]
questions:
  - {path: [call], answer: crew, texts: ["Which crew was sent to {fault}?", "Who was dispatched to the {premises} in {city} for {complaint}?"]}
  - {path: [call, meter>supply], answer: tariff, texts: ["What tariff is the {city} {premises} that reported {complaint} on?", "tariff of meter in {fault}"]}
  - {path: [call, crew>team, lead>authorisation], answer: permit, texts: ["What is the leader of the crew that attended {fault} authorised to do?", "What authorisation is held by the head of the crew sent to {complaint} at the {premises} in {city}?"]}
  - {path: [call, meter>supply, feeder>circuit], answer: substation, texts: ["Which substation supplies the {premises} in {city} that had {complaint}?", "From which substation does the feeder for the meter in {fault} run?"]}
  - {path: [call, meter>supply, feeder>circuit, substation>asset], answer: n, texts: ["How many breakers are in the substation that feeds the meter reported in {fault}?", "A {premises} in {city} called about {complaint}. How many breakers does the substation behind its feeder have?"]}
  - {path: [supply, feeder>circuit, substation>asset, mail>directory], answer: engineer, texts: ["What is the name of the person who grants access to the substation feeding meter {meter}?", "Who handles access at the substation whose feeder supplies {meter}?"]}
  - {path: [supply, meter>call.meter, crew>team], answer: lead, texts: ["Who leads the crew that went to the fault on meter {meter}?", "chargehand of crew called out to {meter}"]}
  - {path: [call, meter>reading], answer: amount, pick: latest, texts: ["What is the latest reading of the meter in {fault}?", "What did the meter last read at the {city} {premises} that had {complaint}?"]}
  - {path: [call, meter>reading], answer: amount, pick: earliest, texts: ["What is the oldest reading we hold for the {premises} in {city} that reported {complaint}?", "What was the first reading taken from the meter in {fault}?"]}
  - {path: [call, meter>supply, feeder>circuit], answer: amount, texts: ["Which fault was on the feeder with more customers, {fault} or {fault2}?", "Does the circuit behind {fault} serve more customers than the one behind {fault2}?"]}
  - {path: [call, crew>team], answer: city, texts: ["Did the crews for {fault} and {fault2} come from the same depot?", "Compare where the crews sent to {fault} and {fault2} are based."]}
