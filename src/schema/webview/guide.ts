export interface GuideInput {
  page: 'how' | 'ideas';
}

export interface GuideHost {
  /** Opens the form, at Describe it or with an idea filled in. */
  create(idea?: string): Promise<void>;
  open(page: GuideInput['page']): Promise<void>;
}
