# A consumer electronics maker's support desk: tickets, serial numbers, models, factories and their managers.
things: {ticket: "#9999999|CS-999999", serial: ^9^^99^^9^99|SN99%%%%%%, model: ^^-9999^|<Word> ^99 0.4, factory: <Word> Works|<Word> Plant 9 0.7, manager: person, agent: "<word>.~99|~~<word> 0.8"}
lists:
  device: [soundbar, router, e-reader, dashcam, baby monitor, smart speaker, projector, thermostat]
  problem: [will not charge, restarts by itself, drops Wi-Fi, overheats, makes a buzzing noise, is stuck on the logo, ignores its buttons]
  channel: [phone, web chat, email, the app]
  language: [Korean, Portuguese, Czech, Vietnamese, Spanish, Malay, Turkish]
  team: [first line, escalations, night cover, retail partners, returns]
  change: [a battery drain fix, faster pairing, a new setup screen, a security patch, quieter alerts, better roaming, a clock fix]
  topic: [The knowledge base, The callback queue, Spare charger stock, The satisfaction survey, The repair portal]
  remark: [was refreshed last month, is slow at peak hours, gets good feedback, moves to a new system soon, is covered in induction]
records:
  case:
    about: ticket
    texts:
      - "Ticket {ticket}: a customer in {city} told us by {channel} that their unit {problem}. Serial number {serial}."
      - "ticket: {ticket}\nchannel: {channel}\ncustomer location: {city}\nserial: {serial}\nproblem: unit {problem}"
      - "Customer ({city}, via {channel}): My unit {problem}.\nSupport: Could you read me the serial number?\nCustomer: {serial}\nSupport: Thanks, your ticket is {ticket}."
  unit:
    about: serial
    texts: ["Serial number {serial} is a model {model}, with a warranty of {n} months.", "{date} REGISTER model={model} serial={serial} warranty_months={n}", "| {serial} | model {model} | warranty {n} months |"]
  product:
    about: model
    texts: ["The {model} {device} is assembled at the factory {factory}.", "Model: {model}\nType: {device}\nFactory: {factory}", "{factory} assembles our {device}, model {model}."]
  plant:
    about: factory
    texts: ["{factory} is a factory in {city} with {n} assembly lines. Its manager is {manager}.", "Factory: {factory}\nCity: {city}\nAssembly lines: {n}\nManager: {manager}", "{manager} manages {factory}, the factory with {n} assembly lines in {city}."]
  contact:
    about: manager
    texts: ["{manager} speaks {language} and takes calls on {weekday}.", "Contact: {manager}. Speaks: {language}. Takes calls: {weekday}."]
  firmware:
    about: model
    revised: true
    texts: ["Firmware for {model} released on {date} brings {change}.", "{date} OTA firmware push, model {model}: {change}"]
  routing:
    about: ticket
    texts: ["{date} queue: ticket {ticket} assigned to agent {agent}", "Agent {agent} has been assigned ticket {ticket}."]
  seat:
    about: agent
    texts: ["Agent {agent} is on the {team} team in {city}.", "login: {agent}\nteam: {team}\noffice: {city}"]
filler: ["{topic} {remark}.", "The {team} team says it {remark}.", "Contacts by {channel} peak on {weekday}.", "Keep the box of any {device} for thirty days."]
noise: ["The serial number of a {device} is printed under its base.", "If a unit {problem}, try a factory reset before opening a ticket.", "Manuals in {language} are being reprinted.", "Support by {channel} is closed for training on {weekday}."]
questions:
  - {path: [case], answer: serial, texts: ["What is the serial number on ticket {ticket}?", "serial for {ticket}"]}
  - {path: [routing, agent>seat], answer: team, texts: ["Which team is the agent assigned to ticket {ticket} on?", "{ticket} agent team"]}
  - {path: [case, serial>unit, model>product], answer: factory, texts: ["Which factory assembles the model of the unit on ticket {ticket}?", "A customer in {city} said by {channel} that their unit {problem}. Which factory assembles that model?"]}
  - {path: [case, serial>unit, model>product, factory>plant], answer: manager, texts: ["Who manages the factory that assembles the model on ticket {ticket}?", "Who is the manager of the factory for the model of the unit that {problem}, reported from {city} by {channel}?"]}
  - {path: [case, serial>unit, model>product, factory>plant], answer: n, texts: ["How many assembly lines has the factory of the model whose serial number is on ticket {ticket}?", "A unit in {city} {problem}, we heard by {channel}. How many assembly lines are at the factory that assembles its model?"]}
  - {path: [unit, model>product, factory>plant, manager>contact], answer: language, texts: ["What language does the manager of the factory that assembles the model with serial number {serial} speak?", "Serial {serial}: which language does its factory's manager speak?"]}
  - {path: [case, ticket>routing, agent>seat], answer: team, texts: ["Which team has the agent assigned to the {city} ticket, opened by {channel}, about a unit that {problem}?", "What team is the agent on who was assigned the ticket about serial number {serial}?"]}
  - {path: [unit, serial>case.serial, ticket>routing], answer: agent, texts: ["Which agent was assigned the ticket about the {model} with a warranty of {n} months?", "A {model} with a {n} month warranty has a ticket. Who is it assigned to?"]}
  - {path: [case, serial>unit, model>firmware], answer: change, pick: latest, texts: ["What does the latest firmware bring for the model on ticket {ticket}?", "What is in the newest firmware for the model of the unit in {city} that {problem}, reported by {channel}?"]}
  - {path: [unit, model>firmware], answer: change, pick: earliest, texts: ["What did the first firmware release bring for the model with serial number {serial}?", "earliest firmware change for the model of {serial}"]}
  - {path: [case, serial>unit, model>product], answer: factory, texts: ["Were the units on tickets {ticket} and {ticket2} assembled at the same factory?", "Do the models in {ticket} and {ticket2} share a factory?"]}
  - {path: [case, serial>unit], answer: n, texts: ["Which unit has the longer warranty, the one on ticket {ticket} or on {ticket2}?", "Compare the warranty of the units in {ticket} and {ticket2}."]}
