# A regional telecom carrier: leased circuits, outages, exchanges and field engineers.
things: {outage: "INC0099999|TT-999-9999", circuit: "99/^^^^/999999/^^|ETH-^^^-99999 0.2", customer: company 0.5, exchange: "<Word> Exchange|^^^^^^99 0.6", dispatch: "WO 9999999|FD99-9999", engineer: person 0.7, yard: "<Family> Road Yard 0.7"}
roles: {supervisor: engineer}
lists:
  alarm: [loss of signal // a dead line, CRC errors // corrupted frames, link flapping // a link going up and down, high latency, low receive power // weak light, one-way audio]
  cause: [a digger strike, rodent damage, a flooded joint, a failed optic, a dirty connector, a blown rectifier]
  service: [dark fibre, Ethernet private line, SIP trunk, mobile backhaul, business broadband]
  tier: [Bronze, Silver, Gold, Platinum]
  ticket: [fusion splicing, pole climbing, confined spaces, DC power, microwave alignment]
  topic: [The wayleave backlog, Outage reporting, Duct surveying, The standby rota, Circuit labelling, Van stock]
  remark: [slipped during the storms, is with the regulator, has improved since autumn, waits on a road permit, will be audited next quarter]
records:
  trouble:
    about: outage
    texts:
      - "NOC {date} MAJOR {alarm} cct={circuit} area={city} ref={outage} dispatch={dispatch}"
      - "Callers in {city} reported {alarm} on {date}. We opened {outage} against circuit {circuit} and sent a van under {dispatch}."
      - "From: noc@carrier.example\nTo: service@carrier.example\nSubject: {city}: {alarm}\n\nCircuit {circuit} is affected, our ref {outage}. Field job {dispatch} is booked. No link to {other_outage}."
  inventory:
    about: circuit
    texts: ["Circuit ID: {circuit}\nProduct: {service}\nCustomer: {customer}\nA-end: {exchange}", "{customer} rent {circuit}, a {service} served from {exchange}.", "{service} | {exchange} | {circuit} | {customer} | in service"]
  contract:
    about: customer
    texts: ["{customer} are on {tier} care, with repair promised in {n} hours.", "SLA {tier}, {n} hour repair. Account: {customer}."]
  building:
    about: exchange
    texts: ["{exchange} stands in {city}; its batteries last {n} hours. Keys are held at {yard}.", "site: {exchange}\ntown: {city}\nbattery: {n} h\nmaintained from: {yard}\noverflow: {other_exchange}"]
  closure:
    about: dispatch
    texts: ["{engineer} closed {dispatch} after {n} hours on site. Root cause was {cause}.", "{dispatch} CLEARED / tech {engineer} / cause: {cause} / {n} h", "[field chat] {engineer}: found it, {cause}. {n} hrs, pls close {dispatch}"]
  roster:
    about: engineer
    texts: ["Field engineer {engineer} is certified in {ticket} and starts the day at {yard}.", "Base: {yard}\nEngineer: {engineer}\nCertificate: {ticket}\nSwaps shifts with: {other_engineer}"]
  base:
    about: yard
    texts: ["{supervisor} supervises {yard}, which keeps {n} vans.", "{yard}: {n} vans, supervisor {supervisor}."]
  test:
    about: circuit
    revised: true
    texts: ["Line test on {circuit}, {date}: {n} ms round trip.", "{date} probe {circuit} rtt={n}ms"]
  access: {about: exchange, times: [0, 1], texts: ["The gate at {exchange} sticks in wet weather.", "No parking outside {exchange} on {weekday}."]}
filler: ["{topic} {remark}.", "Around {city}, the {service} upgrade {remark}.", "{colleague} reports that training in {ticket} {remark}."]
noise: ["Planned works in {city} on {weekday} should cause no outage.", "Toolbox talk: how to recognise {cause}.", "{other_engineer} has handed in a cracked ladder."]
questions:
  - {path: [trouble], answer: circuit, texts: ["Which circuit went down in {outage}?", "{outage} circuit id"]}
  - {path: [trouble, dispatch>closure], answer: cause, texts: ["What turned out to be the cause of {alarm} in {city}?", "What did the engineer sent out for {outage} find?"]}
  - {path: [trouble, circuit>inventory, customer>contract], answer: tier, texts: ["What care level does the customer whose circuit failed in {outage} have?", "Which service level covers the firm whose line suffered {alarm} in {city}?"]}
  - {path: [trouble, dispatch>closure, engineer>roster], answer: ticket, texts: ["What is the engineer who repaired {outage} certified in?", "What certificate is held by the technician who dealt with {alarm} in {city}?"]}
  - {path: [trouble, dispatch>closure, engineer>roster, yard>base], answer: supervisor, texts: ["Who supervises the yard of the engineer who cleared {outage}?", "Who runs the home base of the engineer sent to fix {alarm} in {city}?"]}
  - {path: [trouble, circuit>inventory, exchange>building, yard>base], answer: n, texts: ["How many vans does the yard have that looks after the exchange serving the circuit in {outage}?", "A circuit in {city} had {alarm}. How many vans are at the yard responsible for its exchange?"]}
  - {path: [inventory, exchange>building, yard>base], answer: supervisor, texts: ["Who supervises the yard that maintains the exchange for {circuit}?", "Who runs the yard responsible for the exchange behind the {service} of {customer}?"]}
  - {path: [closure, dispatch>trouble.dispatch, circuit>inventory], answer: customer, texts: ["Which customer's circuit was repaired under {dispatch}?", "Whose line was out when {engineer} found {cause}?"]}
  - {path: [trouble, circuit>test], answer: n, pick: latest, texts: ["What is the latest round-trip time on the circuit from {outage}?", "What did the most recent test show on the line that had {alarm} in {city}?"]}
  - {path: [inventory, circuit>test], answer: n, pick: earliest, texts: ["What round trip was first measured on the {service} that {customer} rent?", "earliest line test, {customer} {service}"]}
  - {path: [trouble, dispatch>closure], answer: cause, texts: ["Did {outage} and {outage2} have the same root cause?", "Compare what the engineers found for {outage} and {outage2}."]}
  - {path: [trouble, circuit>inventory, customer>contract], answer: n, texts: ["Who is promised the faster repair, the customer hit by {outage} or the one hit by {outage2}?", "Do the customers affected by {outage} and {outage2} have the same repair time?"]}
