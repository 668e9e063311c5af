import { useState } from "react";
import { act } from "../../api/client";
import { useSlice } from "../../api/live";
import { Button } from "../../ui/Button";
import { Switch } from "../../ui/fields";
import { dayText } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Invitation } from "../../ui/Invitation";
import { Badge, Notice } from "../../ui/Notice";
import { Card } from "../../ui/Page";

export function Phones() {
  const lan = useSlice("lan");
  const { phones } = useSlice("phones");
  const [inviting, setInviting] = useState(false);
  return (
    <Card title="Phones" about="A paired phone can run the studio. It cannot edit the deck or change settings.">
      <div className="row">
        <Button kind="primary" icon="qr-code" onClick={() => setInviting(true)}>
          Pair a phone
        </Button>
      </div>
      <Switch
        label="Phone access"
        hint={lan.url ?? "studio listens on this computer only"}
        value={lan.enabled}
        onChange={(enabled) => act("phone.set_access", { enabled })}
      />
      {lan.problem && <Notice tone="attention" message={lan.problem} remedy={lan.remedy} />}
      {phones.length > 0 && (
        <ul className="stack bare-list">
          {phones.map(({ id, name, online, paired_at, pictures }) => (
            <li key={id} className="inset stack">
              <div className="row wrap">
                <Icon name="smartphone" />
                <div className="grow">
                  <p>{name}</p>
                  <p className="soft small">Paired {dayText(paired_at)}</p>
                </div>
                <Badge tone={online ? "good" : undefined}>{online ? "Online" : "Offline"}</Badge>
                <Button kind="danger" onClick={() => act("phone.revoke", { phone: id })}>
                  Revoke
                </Button>
              </div>
              <Switch
                label="May see the camera"
                hint={!lan.url?.startsWith("https") && "Without HTTPS, others on the network could see it too"}
                value={pictures}
                onChange={(allowed) => act("phone.allow_pictures", { phone: id, allowed })}
              />
            </li>
          ))}
        </ul>
      )}
      {inviting && <Invitation page="deck" onClose={() => setInviting(false)} />}
    </Card>
  );
}
