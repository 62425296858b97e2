# A security operations centre: alerts, hosts, vulnerabilities, patches and system owners.
things: {alert: "SOC-2099-9999|ALRT#999999", host: "<word>-~~99.corp.example|^^^-SRV-999 0.6", vuln: "VULN-99-99999|^^SA-9999:999 0.55", patch: "KB9999999|hf-9.99.9-r9 0.3", vendor: company 0.7, mailbox: address 0.65, person: person 0.65, unit: name 0.8}
roles: {analyst: person, approver: person, head: person, pivot: host}
lists:
  signal: [periodic C2 beaconing // calling home to an attacker, password spray // mass login guessing, webshell written to docroot // a backdoor on the website, DNS exfil // data smuggled out in name lookups, audit log cleared // someone covering their tracks, xmrig process spawned // coin mining, LSASS dump // credential theft from memory]
  sensor: [EDR // the endpoint agent, NIDS // the network sensor, SIEM rule // log correlation, canary token // a decoy]
  flaw: [heap overflow // memory corruption, path traversal // directory escape, auth bypass // login evasion, SSRF // request forgery, SQLi // database injection]
  product: [VPN gateway, print spooler, backup agent, mail relay, wiki server, SSO proxy]
  workload: [payroll, badge readers, invoice scanning, the staff intranet, call recording, file transfer]
  state: [isolated, reimaged, back in production, under forensic hold, monitored only]
  topic: [The phishing drill, Patch sign-off, Alert triage, The owner register]
  remark: [is behind its quarterly target, was raised by internal audit, produces too many false positives, needs a second approver]
records:
  detection:
    about: alert
    texts:
      - "{date} sev=high src=\"{sensor}\" msg=\"{signal}\" site={city} dst={host} lateral_to={pivot} id={alert} assignee=\"{analyst}\""
      - "{analyst} triaged {alert} overnight. {sensor} in {city} flagged {signal} on {host}; the actor then moved on to {pivot}. Unlike {other_alert}, this is a true positive."
      - "[#soc] {analyst}: taking {alert}. {signal}, {city}, via {sensor}. patient zero is {host}, NOT {other_host} as paged. second hop {pivot}"
  cmdb:
    about: host
    texts:
      - "ci: {host}\nruns: {workload}\nowner: {mailbox}\nopen finding: {vuln}\nreplaces: {other_host}"
      - "The scan found {vuln} still open on the box for {workload}, {host}. Chase {mailbox}, who owns it (previously {other_mailbox})."
      - "From: scanner@soc.example\nTo: {mailbox}\nCc: {other_mailbox}\n\nYour server {host} ({workload}) is exposed to {vuln}. You have {n} days."
  advisory:
    about: vuln
    texts:
      - "{flaw} in the {product} from {vendor}, tracked as {vuln}. Remediated by {patch}. Not to be confused with {other_vuln}."
      - "| {vuln} | {vendor} {product} | {flaw} | fixed in {patch} | {other_patch} does not help |"
  rollout:
    about: patch
    texts:
      - "{approver} signed off {patch} for {weekday} night. Expect {n} minutes of downtime. Replaces {other_patch}."
      - "Package: {patch}\nApproved: {approver}\nWindow: {weekday}\nDowntime: {n} min\nCc: {other_person}"
      - "ok to push {patch} on {weekday}, {n} min outage. {other_person} was away so the go-ahead came from {approver}"
  directory:
    about: mailbox
    texts: ["mail: {mailbox}\ncn: {person}\nl: {city}", "Mail for {person} ({city} office) goes to {mailbox}. {other_person} no longer has delegate access."]
  staff:
    about: person
    texts: ["{person} sits in {unit}, extension {amount}. Previously with {other_unit}.", "Dept: {unit} / Employee: {person} / Ext. {amount} / Buddy: {other_person}"]
  department:
    about: unit
    texts: ["Risk for {unit} is carried by {head}, who succeeded {other_person}. Offices: {city}.", "{unit}\nhead: {head}\nseat: {city}"]
  containment:
    about: host
    revised: true
    texts: ["{date} IR update: {host} is {state}.", "containment=\"{state}\" asset={host} ts={date}"]
  aside: {about: vuln, times: [0, 1], texts: ["A journalist asked about {vuln}. We gave no comment.", "Scanner plugin for {vuln} times out, same as for {other_vuln}."]}
filler: ["{topic} {remark}.", "{colleague} noted on {weekday} that it {remark}.", "In {city}, the {product} review {remark}."]
noise: ["Tabletop on {weekday}: {signal}, with no real host affected.", "{other_person} reminds owners that every patch needs a rollback plan."]
questions:
  - {path: [detection], answer: analyst, texts: ["Who investigated {alert}?", "{alert} handler"]}
  - {path: [detection, pivot>cmdb], answer: workload, texts: ["What is the second machine reached in {alert} used for?", "After {sensor} caught {signal} in {city}, the intruder spread to another server. What does it do?"]}
  - {path: [detection, host>cmdb, vuln>advisory], answer: vendor, texts: ["Who makes the vulnerable software on the machine first hit in {alert}?", "Whose product is unpatched on the server where {sensor} first saw {signal} in {city}?"]}
  - {path: [detection, host>cmdb, vuln>advisory, patch>rollout], answer: approver, texts: ["Who authorised the fix for the weakness on the machine first hit in {alert}?", "In {city}, {sensor} reported {signal}. Who authorised the update that closes the hole on the server where it began?"]}
  - {path: [detection, analyst>staff, unit>department], answer: head, texts: ["Who leads the division of the person who investigated {alert}?", "Who is in charge of the division whose employee looked into {signal} seen by {sensor} in {city}?"]}
  - {path: [cmdb, mailbox>directory, person>staff, unit>department], answer: city, texts: ["Where is the division of the person responsible for {host} based?", "{host} custodian's division, location"]}
  - {path: [advisory, patch>rollout, approver>staff], answer: unit, texts: ["Which division employs whoever authorised the fix for the {flaw} bug in the {product}?", "In which division is the person who allowed the update for {vuln}?"]}
  - {path: [advisory, vuln>cmdb.vuln, mailbox>directory], answer: person, texts: ["Who is responsible for the machine affected by {vuln}?", "Name the custodian of the server that has the {product} {flaw} problem."]}
  - {path: [detection, host>containment], answer: state, pick: latest, texts: ["What is the most recent status of the machine first hit in {alert}?", "Where do things stand now with the server on which {sensor} first saw {signal} in {city}?"]}
  - {path: [detection, pivot>containment], answer: state, pick: earliest, texts: ["What was the first status recorded for the server the intruder spread to in {alert}?", "Earliest response status of the second machine in {alert}"]}
  - {path: [detection, host>cmdb, vuln>advisory], answer: flaw, texts: ["Do the machines first hit in {alert} and {alert2} have the same kind of weakness?", "Compare the type of bug open on the entry hosts of {alert} and {alert2}."]}
  - {path: [advisory, patch>rollout], answer: n, texts: ["Which takes the longer interruption to fix, {vuln} or {vuln2}?", "Will the update for {vuln} keep us offline longer than the one for {vuln2}?"]}
