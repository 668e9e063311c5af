import { act } from "../../api/client";
import { useSlice } from "../../api/live";
import { Select, Switch } from "../../ui/fields";
import { Card } from "../../ui/Page";
import type { Audio } from "./devices";

export function Cards({ audio }: { audio: Audio }) {
  const { enabled } = useSlice("music_hold");
  if (audio.cards.length === 0) return null;
  return (
    <Card title="Profiles" about="Which of a device's inputs and outputs are on.">
      {audio.cards.map(({ id, label, profile, profiles }) => (
        <Select
          key={id}
          label={label}
          value={profile.id}
          options={[...(profiles.some((one) => one.id === profile.id) ? [] : [profile]), ...profiles].map((one) => ({
            value: one.id,
            label: one.label,
          }))}
          onChange={(wanted) => act("card.set_profile", { card: id, profile: wanted })}
        />
      ))}
      {audio.cards.some(({ address }) => address) && (
        <Switch
          label="Hold music quality"
          hint="Earbuds leave phone quality while nothing records from their mic"
          value={enabled}
          onChange={(on) => act("card.hold_music", { enabled: on })}
        />
      )}
    </Card>
  );
}
