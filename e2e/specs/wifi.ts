import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** Stands between a phone and the service. During a drop nothing passes, and afterwards all of it does, as with TCP. */
export async function wifi(servicePort: number) {
  const sockets = new Set<Socket>();
  let held: (() => void)[] | null = null;
  function pass(from: Socket, to: Socket): void {
    const deliver = (send: () => void) => (held ? held.push(send) : send());
    sockets.add(from.setNoDelay());
    from.on("data", (data) => deliver(() => to.write(data)));
    from.on("close", () => deliver(() => to.end()));
    from.on("error", () => {});
  }
  const server = createServer((phone) => {
    const service = connect(servicePort, "127.0.0.2");
    pass(phone, service);
    pass(service, phone);
  });
  await once(server.listen(0, "127.0.0.2"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    drop() {
      held = [];
    },
    restore() {
      const waiting = held ?? [];
      held = null;
      for (const send of waiting) send();
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
