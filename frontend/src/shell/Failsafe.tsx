import { Component, type ReactNode } from "react";
import { Button } from "../ui/Button";
import { Empty } from "../ui/Page";

/** A view that crashes, or whose code is gone after an upgrade, must not take the status strip with it. */
export class Failsafe extends Component<{ children: ReactNode }, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  render() {
    if (!this.state.failed) return this.props.children;
    return (
      <Empty
        icon="triangle-alert"
        title="This view could not be shown"
        about="studio may have been upgraded since the page was opened."
      >
        <Button kind="primary" onClick={() => location.reload()}>
          Reload
        </Button>
      </Empty>
    );
  }
}
