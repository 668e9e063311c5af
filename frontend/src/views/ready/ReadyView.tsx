import { Page } from "../../ui/Page";
export default function ReadyView() {
  return <Page title="Ready" />;
}
