// The QR code to join by, and help for when no phone gets through.

import { getJson } from "./api.js";
import { h } from "./dom.js";
import { game } from "./game.js";
import { attempt, openSheet, render } from "./page.js";
import { button, field, note, toggle } from "./widgets.js";

const UNREACHED_MS = 45_000;

export const invitation = { current: null, since: performance.now(), address: 0 };

export async function refreshInvitation() {
  invitation.current = await getJson(`${game.base}/invitation`).catch(() => invitation.current);
  render();
}

const linkOf = ({ links }) => links[invitation.address] ?? links[0];
const siteName = (link) => new URL(link.site).host;

function qr(invite) {
  return h("img.qr", { src: linkOf(invite).qr, alt: `QR code for ${linkOf(invite).url}`, draggable: "false" });
}

const spelledOut = (invite) => h("p.address", `${siteName(linkOf(invite))}`, h("b.code", invite.code));

const wifi = ({ wifi: { qr: src, name, password } }) => [
  h("img.qr.wifi", { src, alt: `QR code for the Wi-Fi ${name}`, draggable: "false" }),
  h("p.address", `${name} · ${password}`),
];

export function openInvitation(title, invite, remark) {
  openSheet({
    title,
    kind: invite.wifi && "wide",
    while: () => Boolean(game.table),
    body: () =>
      h(
        ".invitation",
        invite.wifi && h(".scroll", wifi(invite), note("First join this Wi-Fi.")),
        qr(invite),
        h(".scroll", spelledOut(invite), note(remark), button("Phone cannot connect?", openHelp, "small quiet")),
      ),
  });
}

export function invite() {
  attempt(async () => {
    const fresh = (invitation.current = await getJson(`${game.base}/invitation`));
    openInvitation("Join this table", fresh, "Scan the code, or open the address and type the letters.");
  });
}

const upToDate = () => invitation.current?.code === game.table.code && invitation.current;

export function cornerInvitation() {
  const current = upToDate();
  return (
    current &&
    button([qr(current), h("span", "Join")], invite, "corner", { "aria-label": `Join with the code ${current.code}` })
  );
}

export function lobbyInvitation() {
  const current = upToDate();
  if (!current) return null;
  const stuck = !current.on_a_network || (!current.reached && performance.now() - invitation.since > UNREACHED_MS);
  const trouble = current.on_a_network ? "No phone has got through. Get help" : "Not on a network. Get help";
  return [
    current.wifi && [h("h2", "1. Scan for the Wi-Fi"), wifi(current)],
    h("h2", current.wifi ? "2. Scan to join" : "Scan to join"),
    qr(current),
    spelledOut(current),
    stuck ? button(trouble, openHelp, "small warning") : button("Phone cannot connect?", openHelp, "small quiet"),
  ];
}

function openHelp() {
  const step = (title, text) => h("li", h("b", title), ` ${text}`);
  const address = (link, index) =>
    toggle(siteName(link), index === invitation.address, () => ((invitation.address = index), render()));
  openSheet({
    title: "If a phone cannot connect",
    kind: "wide",
    body: () => [
      h(
        "ol.steps",
        invitation.current?.on_a_network === false &&
          step(
            "This machine is on no network,",
            "or was started with --host 127.0.0.1. Connect it, or start it without --host.",
          ),
        step("Same Wi-Fi.", "Put the phone on the network that this machine is on, with any VPN off."),
        step(
          "Firewall.",
          `Let Python accept connections on port ${location.port || 80}. Windows: mark the network Private, then “Allow an app through firewall”. ` +
            `macOS: Network, Firewall, Options. Linux: sudo ufw allow ${location.port || 80}/tcp.`,
        ),
        step(
          "Hotspot.",
          "Guest Wi-Fi often keeps devices apart. Turn on one phone's hotspot, and join this machine and the other phones to it. The QR code follows.",
        ),
        step("Or do without.", "Add players by name, and play the whole game on this screen."),
      ),
      invitation.current?.links.length > 1 && field("Address", invitation.current.links.map(address)),
    ],
  });
}
