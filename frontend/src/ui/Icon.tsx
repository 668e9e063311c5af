import { type IconName, icons } from "./icons";

/** Any text is taken, because names also come from saved decks. */
export function Icon({ name, size = 18 }: { name: IconName | (string & {}); size?: number }) {
  const Drawn = Object.hasOwn(icons, name) ? icons[name as IconName] : icons.zap;
  return <Drawn size={size} strokeWidth={1.9} aria-hidden />;
}
