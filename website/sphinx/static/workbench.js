// Plays the frames that website/recording.py kept. A place is [x, y], in fractions of a picture.
(() => {
  const PIN_COLORS = 6;
  const form = document.getElementById("workbench");
  const { overlap, conditions, bystanders, change, threshold, yeast } = form.elements;
  const { pin, unpin, mistake, back } = form.elements;
  const part = (id) => document.getElementById(id);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const recorded = JSON.parse(part("recorded").textContent);
  const experiment = [overlap, conditions, bystanders, change];
  const papers = [...form.querySelectorAll(".paper")];
  const phone = matchMedia(part("phone").media);
  let frame = recorded.first; // the one on show
  let paper = null; // the button that is pressed
  let gene = null; // the one that is open
  let pins = [];

  // Loading

  const frames = new Map([[0, Promise.resolve(frame)]]);
  const pictures = new Map();
  const address = ({ file }) => `frames/${file}`;
  const valueOf = (control, place = control.value) => control.dataset.values?.split(" ")[place] ?? place;
  const profilesOf = (frame) => (phone.matches ? frame.phone : frame.laptop);

  // The number of the frame for the present settings, or with one control at another place.
  function numberFor(moved, place) {
    const values = experiment.map((each) => valueOf(each, each === moved ? place : each.value));
    return recorded.keys.indexOf(values.join("|"));
  }
  const wanted = () => (paper ? recorded.keys.indexOf(paper.value) : numberFor());

  // A frame is a script, since a page that is read from a folder may not fetch.
  function load(number) {
    if (!frames.has(number)) {
      const script = document.head.appendChild(make("script", { src: `frames/${number}.js` }));
      const loaded = new Promise((resolve, reject) => {
        script.onload = () => resolve(script.frame);
        script.onerror = reject;
      });
      frames.set(number, loaded);
      loaded.catch(() => frames.delete(number));
    }
    return frames.get(number);
  }

  // So that a drag does not wait for the network.
  function loadAlong(slider) {
    for (let place = 0; place <= slider.max; place++) {
      const number = slider === threshold ? wanted() : numberFor(slider, place);
      if (number < 0) continue;
      const warm = (frame) => {
        const { heat, roc } = frame.thresholds[slider === threshold ? place : threshold.value];
        for (const src of [profilesOf(frame), heat, roc].map(address)) {
          if (!pictures.has(src)) pictures.set(src, make("img", { src }));
        }
      };
      load(number).then(warm, () => {});
    }
  }

  // Showing

  function put(element, [x, y]) {
    Object.assign(element.style, { left: `${100 * x}%`, top: `${100 * y}%` });
    return element;
  }

  function showPicture(id, picture, ring = picture.ring) {
    Object.assign(part(id).querySelector("img"), { src: address(picture), alt: picture.alt });
    if (ring) put(part(id).querySelector(".ring"), ring).hidden = id === "profiles" && paper;
  }

  async function show() {
    for (const slider of form.querySelectorAll("input")) {
      const value = paper && slider !== threshold ? "n/a" : valueOf(slider);
      slider.nextElementSibling.textContent = slider.ariaValueText = value;
    }
    for (const button of papers) button.ariaPressed = button === paper;
    const number = wanted();
    const loaded = await load(number).catch(() => null);
    if (number !== wanted()) return; // a later move has overtaken this one
    part("words").textContent = "These settings could not be loaded, so the pictures are out of date.";
    if (!loaded) return;
    frame = loaded;
    if (!(gene in frame.genes) || threshold.value !== threshold.defaultValue) gene = null;
    const view = { ...frame.thresholds[threshold.value], ...frame.genes[gene] };
    part("phone").srcset = address(frame.phone);
    showPicture("profiles", frame.laptop, profilesOf(frame).ring);
    showPicture("heat", view.heat);
    showPicture("roc", view.roc);
    showPicture("corner", view.gene ?? recorded.yeast[yeast.value]);
    part("words").textContent = gene ? view.words : `${frame.summary} ${view.words}`;
    back.hidden = !gene;
    part("yeast-choice").hidden = gene;
    showMarks();
    showPins();
  }

  // They are a short cut for the pointer. The keyboard reaches the same genes with Next mistake.
  function showMarks() {
    const marks = Object.entries(frame.mistakes).map(([name, place]) =>
      put(make("span", { className: "mark", title: name, onclick: () => open(name) }), place),
    );
    part("marks").replaceChildren(...(threshold.value === threshold.defaultValue ? marks : []));
  }

  function showPins() {
    const table = part("pins");
    const tfs = Object.keys(frame.aucs);
    const row = (label, tag, texts, className = "") => {
      const line = make("tr", { className });
      line.append(make("th", { textContent: label }), ...texts.map((textContent) => make(tag, { textContent })));
      return line;
    };
    const aucs = (run) => tfs.map((tf) => run.aucs[tf].toFixed(2));
    table.hidden = unpin.hidden = pins.length === 0;
    table.tHead.replaceChildren(row("AUC", "th", tfs));
    table.tBodies[0].replaceChildren(
      ...pins.map((run, index) => row(run.label, "td", aucs(run), `pin-${index}`)),
      row("now", "td", aucs(frame)),
    );
    const [left, top, right, bottom] = frame.box;
    part("curves").setAttribute("transform", `translate(${left} ${bottom}) scale(${right - left} ${top - bottom})`);
    part("curves").innerHTML = pins.map((run, index) => `<polyline class="pin-${index}" points="${run.curve}"/>`).join("");
  }

  // Listening

  function open(name) {
    gene = name;
    threshold.value = threshold.defaultValue;
    show();
  }

  function description() {
    if (paper) return paper.textContent;
    const words = [overlap, conditions, bystanders].map((slider) => `${slider.id} ${valueOf(slider)}`);
    return [...words, ...(change.selectedIndex ? [change.value] : [])].join(", ");
  }

  function moved(control) {
    if (experiment.includes(control)) {
      paper = null;
      // Changes were recorded only for one condition without bystanders.
      if (control === change) conditions.value = bystanders.value = 0;
      if (numberFor() < 0) change.selectedIndex = 0;
    }
    show();
    if (control.type === "range") loadAlong(control);
  }

  // Dragging a picture's ring moves a slider to the stop whose place is nearest.
  function letDrag(id, slider, stops) {
    const ring = part(id).querySelector(".ring");
    ring.onpointerdown = (event) => {
      event.preventDefault();
      ring.setPointerCapture(event.pointerId);
    };
    ring.onpointermove = async ({ pointerId, clientX, clientY }) => {
      if (!ring.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = part(id).getBoundingClientRect();
      const away = ([x, y]) => Math.hypot(left + x * width - clientX, top + y * height - clientY);
      const distances = (await stops()).map(away);
      const nearest = String(distances.indexOf(Math.min(...distances)));
      if (slider.value === nearest) return;
      slider.value = nearest;
      moved(slider);
    };
  }

  for (const id of ["heat", "roc"]) letDrag(id, threshold, () => frame.thresholds.map((view) => view[id].ring));
  // Overlap fades one pulse into the other, so its stops are spread evenly between the two peaks.
  letDrag("profiles", overlap, async () => {
    const last = Number(overlap.max);
    const ends = await Promise.all([0, last].map((place) => load(numberFor(overlap, place))));
    const [[from, y], [to]] = ends.map((end) => profilesOf(end).ring);
    return Array.from({ length: last + 1 }, (_, place) => [from + ((to - from) * place) / last, y]);
  });
  form.oninput = ({ target }) => moved(target);
  pin.onclick = async () => {
    const label = description();
    const { aucs, curve } = await load(wanted());
    pins = [...pins.filter((run) => run.label !== label), { label, aucs, curve }].slice(-PIN_COLORS);
    showPins();
  };
  unpin.onclick = () => {
    pins = [];
    pin.focus();
    showPins();
  };
  mistake.onclick = () => {
    const genes = Object.keys(frame.mistakes);
    open(genes[(genes.indexOf(gene) + 1) % genes.length]);
  };
  back.onclick = () => {
    open(null);
    mistake.focus();
  };
  for (const button of papers) {
    button.onclick = () => {
      paper = paper === button ? null : button;
      open(null);
    };
  }
  phone.onchange = show;
  addEventListener("load", () => loadAlong(overlap));
  show();
})();
