import { useEffect, useEffectEvent, useState } from "react";
import { useLinkIsUp } from "./live";

/** Fetches now, whenever `version` or `also` changes, and when the link returns. The last result stays meanwhile. */
export function useFetched<Data>(
  load: () => Promise<Data>,
  version: unknown = null,
  also: unknown = null,
): Data | undefined {
  const [data, setData] = useState<Data>();
  const up = useLinkIsUp();
  const loadNow = useEffectEvent(load);
  // biome-ignore lint/correctness/useExhaustiveDependencies: they are there to cause a fetch.
  useEffect(() => {
    let current = up;
    if (up) {
      loadNow().then(
        (loaded) => current && setData(loaded),
        () => {},
      );
    }
    return () => {
      current = false;
    };
  }, [version, also, up]);
  return data;
}
