import { call } from "../api/client";
import { useLinkIsUp, useSlice } from "../api/live";
import { Button } from "../ui/Button";
import { Notice } from "../ui/Notice";

export function Alerts() {
  const { alerts } = useSlice("alerts");
  const up = useLinkIsUp();
  return (
    <div className="alerts" role="alert">
      {up &&
        alerts.map(({ id, message, remedy, fix }) => (
          <Notice key={id} tone="attention" message={message} remedy={remedy}>
            {fix && (
              <Button kind="attention" onClick={() => call(fix.action, fix.params)}>
                {fix.label}
              </Button>
            )}
          </Notice>
        ))}
    </div>
  );
}
