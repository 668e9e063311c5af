import { useState } from "react";
import { http } from "../../api/client";
import { useSlice, useViewer } from "../../api/live";
import { LookControls } from "../../prompter/LookControls";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Icon } from "../../ui/Icon";
import { Invitation } from "../../ui/Invitation";
import { Card } from "../../ui/Page";

export function Displays() {
  const { displays } = useSlice("displays");
  const { desk } = useViewer();
  const [inviting, setInviting] = useState(false);
  const [adjusting, setAdjusting] = useState("");
  const adjusted = displays[adjusting];
  return (
    <Card title="Displays" about="All of them stay on the same word, whatever their size.">
      <div className="row wrap">
        {desk && (
          <Button icon="qr-code" onClick={() => setInviting(true)}>
            Open on a phone
          </Button>
        )}
        <a className="button" href="/prompter" target={desk ? "_blank" : undefined} rel="noopener">
          <Icon name="maximize" /> Open here
        </a>
      </div>
      {desk && Object.keys(displays).length > 0 && (
        <ul className="list">
          {Object.entries(displays).map(([id, { name, look }]) => (
            <li key={id} className="row">
              <Icon name={id.startsWith("desk.") ? "monitor" : "smartphone"} />
              <div className="grow">
                {name}
                <p className="soft small">
                  {look.size_px} px{look.mirror_x || look.mirror_y ? ", mirrored" : ""}
                </p>
              </div>
              <Button
                kind="quiet"
                icon="sliders-horizontal"
                label={`Adjust ${name}`}
                onClick={() => setAdjusting(id)}
              />
              <Button
                kind="quiet"
                icon="trash-2"
                label={`Forget ${name}`}
                onClick={() => http.DELETE("/api/prompter/displays/{id}", { params: { path: { id } } })}
              />
            </li>
          ))}
        </ul>
      )}
      {inviting && <Invitation page="prompter" onClose={() => setInviting(false)} />}
      {adjusted && (
        <Dialog title={adjusted.name} onClose={() => setAdjusting("")}>
          <LookControls id={adjusting} look={adjusted.look} />
        </Dialog>
      )}
    </Card>
  );
}
