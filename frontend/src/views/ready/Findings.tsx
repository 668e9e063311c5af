import { call } from "../../api/client";
import type { Finding } from "../../api/types";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import type { IconName } from "../../ui/icons";
import { Notice } from "../../ui/Notice";
import { Card } from "../../ui/Page";

const AREAS: [title: string, icon: IconName, subjects: string[]][] = [
  ["Camera", "video", ["camera"]],
  ["Mic", "mic", ["mic", "callmic"]],
  ["Sound", "headphones", ["output", "audio", "earbuds", "bluetooth"]],
  ["OBS", "clapperboard", ["obs"]],
  ["Prompter", "scroll-text", ["prompter", "remote"]],
  ["Recording", "film", ["recording"]],
  ["Computer", "cpu", ["machine"]],
  ["studio", "settings", []],
];
const areaOf = ({ id }: Finding) =>
  AREAS.find(([, , subjects]) => subjects.includes(id.split(".")[0] as string)) ?? AREAS.at(-1);
const MARKS = { fail: ["live", "circle-x"], warn: ["attention", "triangle-alert"] } as const;

type Props = { problems: Finding[]; passed: Finding[]; onFixed: () => Promise<void> };

export function Findings({ problems, passed, onFixed }: Props) {
  const worstFirst = problems.toSorted((one, other) => Number(one.status === "warn") - Number(other.status === "warn"));
  return (
    <>
      {problems.length > 0 && (
        <Card title="To look at">
          {worstFirst.map(({ id, status, message, remedy, fix }) => {
            const [tone, icon] = MARKS[status as keyof typeof MARKS] ?? (["attention", "circle-help"] as const);
            return (
              <Notice key={id} tone={tone} icon={icon} message={message} remedy={remedy}>
                {fix && <Button onClick={() => call(fix.action, fix.params).then(onFixed)}>{fix.label}</Button>}
              </Notice>
            );
          })}
        </Card>
      )}
      <Card title="In order">
        <div className="list">
          {AREAS.map((area) => {
            const [title, icon] = area;
            const good = passed.filter((finding) => areaOf(finding) === area);
            const lead = good.find(({ id }) => /present|connection/.test(id)) ?? good[0];
            return (
              lead && (
                <details key={title} className="area">
                  <summary className="row">
                    <Icon name={icon} />
                    <span className="grow">
                      {title}
                      <span className="soft small">{lead.message}</span>
                    </span>
                    <span className="soft small figures">{good.length} passed</span>
                    <Icon name="chevron-down" size={16} />
                  </summary>
                  {good.map(({ id, message }) => (
                    <p key={id} className="row small">
                      <Icon name="check" size={15} />
                      <span className="grow">{message}</span>
                    </p>
                  ))}
                </details>
              )
            );
          })}
        </div>
      </Card>
    </>
  );
}
