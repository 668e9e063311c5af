export default function ReadyView() {
  return null;
}
