# A colocation data centre: change requests, assets, racks, halls and their managers.
things: {change: "CHG0999999|CR-9999", asset: "AT999999|^^^9^99 0.1", rack: "R99-^99|^^.99.99 0.2", hall: "<Word> Hall 0.4", manager: person 0.2}
lists:
  work: [memory upgrade, disk replacement, firmware update, recabling, power supply swap, fan replacement, decommissioning]
  window: [early morning, lunchtime, evening, overnight]
  device: [storage array, blade chassis, firewall, tape library, core switch, GPU server, load balancer]
  colour: [black, grey, white, blue, silver]
  cooling: [chilled water, free air, rear-door exchangers, direct expansion, evaporative units]
  shift: [days, nights, weekends, four on four off]
  topic: [The generator test, Visitor escorting, The asset audit, Rack blanking, The loading bay booking sheet, Change paperwork]
  remark: [is on schedule, passed its last inspection, follows the site handbook, is logged at the front desk, will be repeated in the summer]
records:
  request:
    about: change
    texts:
      - "Change request {change}: {work} on asset {asset}, {weekday} {window} window."
      - "Number: {change}\nWork: {work}\nAsset: {asset}\nWindow: {weekday} {window}\nState: approved"
      - "From: cab@colo.example\nTo: floor@colo.example\n\nThe {work} on asset {asset} is approved for the {weekday} {window} window. Please quote {change}."
  register:
    about: asset
    texts:
      - "Asset {asset} is a {colour} {device} mounted in rack {rack}."
      - "| {device} | {colour} | asset {asset} | rack {rack} |"
      - "scan ok rack={rack} asset={asset} type=\"{device}\" bezel={colour}"
  floorplan:
    about: rack
    texts: ["Rack {rack} stands in {hall} and is rated for {n} kW.", "Hall: {hall}\nRack: {rack}\nRated: {n} kW", "With a rating of {n} kW, rack {rack} is on the floor plan of {hall}."]
  room:
    about: hall
    texts: ["{hall} is cooled by {cooling}. The hall manager is {manager}.", "Manager {manager} looks after {hall} (cooling: {cooling})."]
  contact:
    about: manager
    texts: ["{manager} works the shift pattern {shift} and carries pager {amount}.", "Pager: {amount}\nName: {manager}\nShift: {shift}"]
  power:
    about: rack
    revised: true
    texts: ["Power reading for rack {rack} on {date}: {amount} W.", "{date} pdu poll rack={rack} power={amount}W"]
  inspection:
    about: hall
    revised: true
    texts: ["The inspection of {hall} on {date} raised {n} findings.", "{date} | inspection | {hall} | findings: {n}"]
filler: ["{topic} {remark}.", "{colleague} confirmed on {weekday} that it {remark}.", "At the {city} campus, the {window} walk-round {remark}."]
noise: ["Cardboard must stay out of every hall, including on {weekday}.", "An empty {device} crate is waiting for the courier from {city}.", "{colleague} is rewriting the checklist for {work}.", "We have {n} bags of rack nuts left in stores."]
questions:
  - {path: [request], answer: asset, texts: ["Which asset is change request {change} for?", "{change} asset"]}
  - {path: [register], answer: rack, texts: ["Which rack is asset {asset} mounted in?", "Which rack holds the {colour} {device}?"]}
  - {path: [request, asset>register], answer: device, texts: ["What type of asset is change request {change} for?", "What type of asset gets the {work} in the {weekday} {window} window?"]}
  - {path: [request, asset>register, rack>floorplan], answer: hall, texts: ["Which hall has the rack that holds the asset in change request {change}?", "In which hall is the rack of the asset due for {work} in the {weekday} {window} window?"]}
  - {path: [request, asset>register, rack>floorplan, hall>room], answer: manager, texts: ["Who is the manager of the hall with the rack that holds the asset in {change}?", "Who manages the hall whose rack holds the asset approved for {work} in the {weekday} {window} window?"]}
  - {path: [register, rack>floorplan, hall>room], answer: cooling, texts: ["How is the hall cooled where the rack of asset {asset} stands?", "What cooling is used in the hall whose rack holds the {colour} {device}?"]}
  - {path: [register, rack>floorplan, hall>room, manager>contact], answer: shift, texts: ["What shift does the manager of the hall with the rack of asset {asset} work?", "What shift is worked by the manager of the hall where the rack with the {colour} {device} stands?"]}
  - {path: [floorplan, rack>register.rack, asset>request.asset], answer: work, texts: ["What work is requested on the asset mounted in rack {rack}?", "What work does the change request for the asset in rack {rack} cover?"]}
  - {path: [request, asset>register, rack>power], answer: amount, pick: latest, texts: ["What is the latest power reading for the rack that holds the asset in {change}?", "What is the latest power reading of the rack whose asset gets {work} in the {weekday} {window} window?"]}
  - {path: [register, rack>floorplan, hall>inspection], answer: n, pick: earliest, texts: ["How many findings did the earliest inspection raise in the hall with the rack of asset {asset}?", "How many findings came from the first inspection of the hall whose rack holds the {colour} {device}?"]}
  - {path: [request, asset>register, rack>floorplan], answer: hall, texts: ["Are the assets in {change} and {change2} in racks in the same hall?", "Which halls have the racks of the assets in {change} and {change2}?"]}
  - {path: [register, rack>floorplan], answer: n, texts: ["Which asset is in the rack rated for more kW, {asset} or {asset2}?", "rack rating, {asset} vs {asset2}"]}
