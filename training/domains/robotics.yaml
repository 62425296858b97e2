# A maker of warehouse robots: field incidents, units, drives, firmware builds and customer sites.
linked: true
things: {incident: INC-99999|inc_%%%%%, robot: amr-%%%%|SN99^9999 0.1, pack: BP9-^^999 0.85, site: <Word> DC|<word>-hub-9 0.8, operator: company 0.7, drive: DRV-999^|^^9-9999 0.8, vendor: <Word> Motion|<Family> Drives 0.7, build: fw-9.99.9|g%%%%%%% 0.8}
roles: {parent: build}
lists:
  failure: [lidar dropout // a blind laser scanner, wheel slip // lost traction, docking timeout // a failure to dock, false e-stop // a spurious emergency stop, map drift, motor overheat // a hot motor, dropped tote]
  zone: [freezer, mezzanine, loading bay, returns cage, charging lane, packing area]
  chassis: [tugger, pallet lifter, tote shuttle, sorter, picking arm]
  livery: [orange, grey, yellow, white, blue, green]
  floor: [polished concrete, epoxy, steel plate, resin board, asphalt]
  tier: [platinum, gold, silver, parts-only, next-day]
  planner: [lattice, hybrid A-star, elastic band, sampling, grid search]
  rig: [The test track, The sim cluster, The battery bench, The calibration wall]
  note: [is booked all week, needs fresh markers, was rebooted overnight, is off limits to visitors]
records:
  incident:
    about: incident
    texts:
      - "{date} ERROR ticket={incident} unit={robot} fault='{failure}' zone='{zone}' running={build} downtime={n}min"
      - "Postmortem {incident}: {robot} stopped in the {zone} with {failure} while running firmware {build}. It was out for {n} minutes."
      - "#field-ops\n> {robot} is down, {failure} in the {zone}\n> which fw?\n> {build}. filed {incident}, lost {n} min"
  unit:
    about: robot
    texts:
      - "{robot} is the {livery} {chassis} deployed at {site}. It left the factory with drive module {drive}."
      - "serial: {robot}\nchassis: {chassis}\npaint: {livery}\nsite: {site}\ndrive: {drive}"
      - "Subject: commissioned\n\nThe {livery} {chassis} ({robot}) is live at {site}, drive {drive} fitted. {other_robot} is next."
  site:
    about: site
    texts: ["{site}, outside {city}, is run by {operator}. The floor is {floor}.", "survey | {site} | {city} | floor {floor} | customer {operator}", "Walked {site} in {city} with the customer, {operator}. It's {floor} throughout."]
  contract:
    about: operator
    texts: ["{operator} are on {tier} support, which promises a response within {n} hours.", "customer: {operator}\nsupport_plan: {tier}\nresponse_hours: {n}"]
  drive:
    about: drive
    texts: ["Drive module {drive} comes from {vendor} and is rated for {n} Nm of torque.", "BOM {drive} | vendor {vendor} | torque {n} Nm", "fyi {drive} is the {n} Nm one from {vendor}, don't swap it for {other_drive}"]
  vendor:
    about: vendor
    texts: ["{vendor} give a warranty of {n} months. Returns go to their {city} plant.", "Vendor: {vendor}\nWarranty: {n} months\nRMA address: {city}"]
  build:
    about: build
    texts: ["Firmware {build} was branched from {parent}. It uses the {planner} planner and was qualified at {site}.", "build {build}\nparent {parent}\nplanner: {planner}\npilot site: {site}", "ci: released {build} (based on {parent}), planner={planner}, piloted at {site}"]
  swap:
    about: robot
    revised: true
    texts: ["On {date} {robot} was given battery pack {pack}, which tested at {amount} mAh.", "{date} BATT_SWAP unit={robot} pack={pack} tested_mah={amount}", "bench log {date}: put battery {pack} in {robot}, reads {amount} mAh"]
  pack:
    about: pack
    texts: ["Battery pack {pack} is built by {vendor} and weighs {n} kg.", "BOM {pack} | battery | vendor {vendor} | {n} kg"]
staffed: false
filler: ["{rig} {note}.", "Standup, {weekday}: {rig} {note}."]
noise: ["Demo day in {city} moves to {weekday}. {rig} {note}.", "Marketing want photos of {other_robot} in a {zone}."]
questions:
  - {path: [incident], answer: n, texts: ["How much downtime did {incident} cause?", "How long were we down for {failure} in the {zone}?"]}
  - {path: [build], answer: parent, texts: ["What was {build} branched from?", "Which build is the parent of {build}?"]}
  - {path: [incident, robot>unit], answer: site, texts: ["At which site did {incident} happen?", "Which site has the robot that had {failure} in the {zone}?"]}
  - {path: [incident, build>build], answer: planner, texts: ["Which planner was running during {incident}?", "What planner is in the firmware that had {failure} in the {zone}?"]}
  - {path: [unit, drive>drive], answer: n, texts: ["How much torque has {robot} got?", "Torque rating of the drive in the {livery} {chassis}?"]}
  - {path: [incident, robot>unit, site>site], answer: floor, texts: ["What floor was the robot in {incident} driving on?", "We saw {failure} in the {zone}. What's the floor at that robot's site?"]}
  - {path: [incident, robot>unit, drive>drive], answer: vendor, texts: ["Who makes the drive in the unit from {incident}?", "Which drive vendor is behind the {failure} in the {zone}?"]}
  - {path: [incident, build>build, parent>build], answer: planner, texts: ["What planner does the parent of the build in {incident} use?", "If we roll back one build after {incident}, which planner do we get?"]}
  - {path: [incident, build>build, site>site], answer: city, texts: ["In which city was the firmware in {incident} piloted?", "Where is the pilot site of the build that had {failure} in the {zone}?"]}
  - {path: [unit, site>site, operator>contract], answer: tier, texts: ["What support plan covers {robot}?", "Which plan has the customer running the site with the {livery} {chassis}?"]}
  - {path: [unit, drive>drive, vendor>vendor], answer: city, texts: ["The drive in {robot} is dead. Where do I send it?", "Where does the vendor of the {livery} {chassis}'s drive take returns?"]}
  - {path: [unit, robot>incident.robot, build>build], answer: planner, texts: ["Which planner was {robot} using when it failed?", "What planner is in the build named in the {livery} {chassis}'s incident?"]}
  - {path: [incident, robot>unit, site>site, operator>contract], answer: n, texts: ["How fast must we respond to {incident}?", "What response time do we owe the customer whose robot had {failure} in the {zone}?"]}
  - {path: [incident, robot>unit, drive>drive, vendor>vendor], answer: n, texts: ["How long a warranty does the maker of the drive in the robot from {incident} give?", "A unit had {failure} in the {zone}. What's the drive warranty?"]}
  - {path: [incident, build>build, parent>build, site>site], answer: floor, texts: ["What floor has the site that piloted the parent of the build in {incident}?", "On what surface was the firmware before the one in {incident} qualified?"]}
  - {path: [incident, build>build, site>site, operator>contract], answer: tier, texts: ["What plan is the customer who piloted the firmware in {incident} on?", "Support plan of the pilot customer for the build with {failure} in the {zone}?"]}
  - {path: [build, parent>build, site>site, operator>contract], answer: n, texts: ["What response time has the operator of the site that piloted {build}'s parent?", "{build} came from an older build. How fast must we answer that one's pilot customer?"]}
  - {path: [unit, drive>drive], answer: n, texts: ["Which has more torque, {robot} or {robot2}?", "Is the drive in {robot} stronger than the one in {robot2}?"]}
  - {path: [incident, robot>unit], answer: chassis, texts: ["Did {incident} and {incident2} hit the same type of robot?", "Compare the chassis in {incident} and {incident2}."]}
  - {path: [incident, robot>swap], answer: amount, pick: latest, texts: ["What did the latest battery in the robot from {incident} test at?", "Capacity of the newest pack in the unit with {failure} in the {zone}?"]}
  - {path: [unit, robot>swap], answer: pack, pick: earliest, texts: ["Which pack did the {livery} {chassis} get in its first swap?", "Earliest battery put in the {livery} {chassis}?"]}
  - {path: [swap, pack>pack, vendor>vendor], answer: n, pick: latest, texts: ["What's the warranty on the latest battery in {robot}?", "How long a warranty does the vendor of {robot}'s current pack give?"]}
